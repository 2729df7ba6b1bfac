import { read } from '@blotter/a2a';
import { invalid } from '@blotter/errors';

/** What Presidio would act on must not be ignored here, so a field that the shape lacks is an error. */
export function readAll<T extends object>(Shape: new () => T, value: unknown, path = ''): T {
  if (!path && (typeof value !== 'object' || value === null || Array.isArray(value)))
    throw invalid('The body must be a JSON object.');
  const shape = read(Shape, value, path);
  const [unknown] =
    Object.entries(value as object).find(([key, member]) => member !== null && !Object.hasOwn(shape, key)) ?? [];
  if (unknown === undefined) return shape;
  throw invalid(`${path && `${path}.`}${unknown.slice(0, 40)} is not supported. Use ${Object.keys(shape).join(', ')}.`);
}

export function checkLength(text: string, maxChars: number): void {
  if (text.length > maxChars) throw invalid(`text is longer than ${maxChars} characters. Split it.`);
}
