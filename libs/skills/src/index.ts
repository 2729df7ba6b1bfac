export { BUILT_IN, commandFor, SkillCatalog } from './catalog';
export { commandOf, withoutCommand } from './command';
export { answersIn } from './answers';
export { planMessage } from './plan';
export { isShortText } from './route';
export * from './skill';
