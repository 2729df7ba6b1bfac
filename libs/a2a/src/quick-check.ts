import { getMetadataStorage, ValidationTypes } from 'class-validator';

type Fields = Record<string, unknown>;
type Check = (object: Fields) => boolean;

const checks = new WeakMap<object, Check[]>();

/**
 * Whether an object surely meets its class's class-validator rules. `validateSync` gathers those rules anew at each
 * call, which costs twenty times what they do, so it is left to word the errors.
 */
export function passes(Shape: new () => object, object: object): boolean {
  if (!checks.has(Shape)) checks.set(Shape, compile(Shape));
  return checks.get(Shape)!.every((check) => check(object as Fields));
}

function compile(Shape: new () => object): Check[] {
  const storage = getMetadataStorage();
  const rules = storage.getTargetValidationMetadatas(Shape, '', false, false);
  const conditions = rules.filter(({ type }) => type === ValidationTypes.CONDITIONAL_VALIDATION);
  return rules.flatMap((rule): Check[] => {
    const { propertyName: property, constraints, each } = rule;
    if (conditions.includes(rule)) return [];
    if (rule.type !== ValidationTypes.CUSTOM_VALIDATION || rule.validateIf) return [() => false];
    const guards = conditions.flatMap((condition) =>
      condition.propertyName === property
        ? (condition.constraints[0] as (object: Fields, value: unknown) => boolean)
        : [],
    );
    return storage.getTargetValidatorConstraints(rule.constraintCls).map(({ instance }) => (object) => {
      const whole = object[property];
      const holds = (value: unknown) =>
        instance.validate(value, { value, constraints, object, property, targetName: Shape.name }) === true;
      return (
        guards.some((applies) => !applies(object, whole)) ||
        (each && Array.isArray(whole) ? whole.every(holds) : holds(whole))
      );
    });
  });
}
