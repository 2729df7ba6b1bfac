export { Egress, type Download } from './egress';
export { EgressError, EgressRules, type Purpose } from './rules';
