import { invalid } from '@blotter/errors';
import { ValidateIf, validateSync } from 'class-validator';

export type Shape<T extends object = object> = new () => T;

/** JSON Schema. */
export type Schema = Record<string, unknown>;

/** A kind of value: how it is described, and how it is checked when it is input. */
export interface Kind {
  schema: Schema;
  checks?: PropertyDecorator[];
}

interface FieldOptions {
  optional?: boolean;
  nullable?: boolean;
  about?: string;
}

const fields = new Map<unknown, Record<string, { schema: Schema; optional?: boolean }>>();

const fieldsOf = (shape: object) => fields.get(shape) ?? fields.get(Object.getPrototypeOf(shape)) ?? {};

/** Declares a field once, for its type, its checks and the OpenAPI description. */
export const Field =
  ({ schema, checks = [] }: Kind, { optional, nullable, about }: FieldOptions = {}): PropertyDecorator =>
  (target, key) => {
    const described = {
      ...schema,
      ...(nullable && { type: [schema.type, 'null'] }),
      ...(about && { description: about }),
    };
    fields.set(target.constructor, { ...fieldsOf(target.constructor), [key]: { schema: described, optional } });
    const isChecked = (_: unknown, value: unknown) =>
      !(optional && value === undefined) && !(nullable && value === null);
    for (const check of [ValidateIf(isChecked), ...checks]) check(target, key);
  };

export function schemaOf(shape: Shape): Schema {
  const declared = Object.entries(fieldsOf(shape));
  return {
    title: shape.name,
    type: 'object',
    properties: Object.fromEntries(declared.map(([name, { schema }]) => [name, schema])),
    required: declared.flatMap(([name, { optional }]) => (optional ? [] : name)),
    additionalProperties: false,
  };
}

/** Checks an admin's input. Unlike on the A2A wire, an unknown field is an error, and null means "clear it". */
export function readInput<T extends object>(shape: Shape<T>, value: unknown, path = ''): T {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw invalid(`${path || 'The body'} must be a JSON object.`);
  const prefix = path && `${path}.`;
  const names = Object.keys(fieldsOf(shape));
  const unknown = Object.keys(value).find((name) => !names.includes(name));
  if (unknown !== undefined) throw invalid(`${prefix}${unknown.slice(0, 40)} is unknown. Use ${names.join(', ')}.`);

  const given = Object.entries(value).filter(([, member]) => member !== undefined);
  const input = Object.assign(new shape(), Object.fromEntries(given));
  const [fault] = validateSync(input, { stopAtFirstError: true });
  if (fault) throw invalid(`${prefix}${Object.values(fault.constraints ?? {})[0]}.`);
  return input;
}
