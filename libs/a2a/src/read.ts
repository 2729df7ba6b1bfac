import { invalid } from '@blotter/errors';
import { IsArray, IsInt, IsObject, IsOptional, IsString, Length, Max, Min, validateSync } from 'class-validator';
import { passes } from './quick-check';

const MAX_ID_CHARS = 1024;

type Shape<T> = new () => T;

/** Each shape's fields, under their own names and in the snake case that ProtoJSON also allows. */
const fields = new Map<unknown, [name: string, alias: string][]>();

/** Declares a field of a wire shape. Only declared fields are read, and their values are passed on untouched. */
export const Field =
  (...checks: PropertyDecorator[]): PropertyDecorator =>
  (target, key) => {
    const name = String(key);
    const known = fields.get(target.constructor) ?? fields.get(Object.getPrototypeOf(target.constructor)) ?? [];
    fields.set(target.constructor, [...known, [name, name.replace(/[A-Z]/g, '_$&').toLowerCase()]]);
    for (const check of checks) check(target, key);
  };

export const Optional = (...checks: PropertyDecorator[]) => Field(IsOptional(), ...checks);
export const Id = () =>
  Field(Length(1, MAX_ID_CHARS, { message: `$property must be a string of 1 to ${MAX_ID_CHARS} characters` }));
export const OptionalId = () =>
  Optional(Length(0, MAX_ID_CHARS, { message: `$property must be a string of at most ${MAX_ID_CHARS} characters` }));
export const OptionalText = () => Optional(IsString());
export const OptionalTexts = () => Optional(IsArray(), IsString({ each: true }));
export const OptionalObject = () => Optional(IsObject());
export const OptionalCount = (min = 0, max = 2 ** 31 - 1) => Optional(IsInt(), Min(min), Max(max));

/** Checks one object of a request against a shape. An error names the field by its path. */
export function read<T extends object>(Shape: Shape<T>, value: unknown, path = ''): T {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw invalid(`${path || 'params'} must be an object.`);
  const source = value as Record<string, unknown>;
  const shape = new Shape();
  for (const [name, alias] of fields.get(Shape) ?? [])
    (shape as typeof source)[name] = source[name] ?? source[alias] ?? undefined;

  if (passes(Shape, shape)) return shape;
  const [fault] = validateSync(shape, { stopAtFirstError: true });
  if (!fault) return shape;
  const [message = ''] = Object.values(fault.constraints ?? {});
  throw invalid(`${message.replace(fault.property, path ? `${path}.${fault.property}` : fault.property)}.`);
}
