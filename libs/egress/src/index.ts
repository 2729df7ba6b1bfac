export { Egress, type Download } from './egress';
export { retryAfterMs } from './retry-after';
export { EgressError, EgressRules } from './rules';
