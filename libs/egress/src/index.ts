export { Egress, type Download, type Reply } from './egress';
export { retryAfterMs } from './retry-after';
export { EgressError, EgressRules } from './rules';
