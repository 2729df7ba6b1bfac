export { planCall, type Call } from './calls';
export { BUILT_IN, callSkill, commandFor, isCallSkill, SkillCatalog } from './catalog';
export { commandOf, withoutCommand } from './command';
export { answersIn } from './answers';
export { piecesToPlan, planMessage } from './plan';
export { policySource } from './policy-for';
export { isShortText } from './route';
export * from './skill';
