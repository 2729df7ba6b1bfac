export { Egress, type Download } from './egress';
export { EgressError, EgressRules } from './rules';
