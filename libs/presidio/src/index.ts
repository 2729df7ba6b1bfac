export { allowRulesOf, candidatesOf, policyFor, resultsOf, rulesOf, type Candidate } from './analyze';
export { checkLanguage, readAnalyze, textsOf, type AnalyzeRequest } from './analyze-request';
export { anonymize } from './anonymize';
export { OPERATORS, readAnonymize, type AnonymizeRequest } from './anonymize-request';
export { supportedEntities } from './entities';
