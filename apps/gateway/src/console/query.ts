import { invalid } from '@blotter/errors';
import { isISO8601, isRFC3339 } from 'class-validator';
import type { Request } from '../http/request';

/** Reads a query string whose parameters are the keys of `known`. An empty value counts as none. */
export class QueryReader<Name extends string> {
  constructor(
    private readonly query: Request['query'],
    known: Record<Name, string>,
  ) {
    const unknown = Object.keys(query).find((name) => !Object.hasOwn(known, name));
    if (unknown !== undefined)
      throw invalid(`${unknown.slice(0, 40)} is unknown. Use ${Object.keys(known).join(', ')}.`);
  }

  text(name: Name): string | undefined {
    const value = this.query[name];
    if (Array.isArray(value)) throw invalid(`${name} is given more than once.`);
    return value || undefined;
  }

  oneOf<Value extends string>(name: Name, values: readonly Value[]): Value | undefined {
    return this.checked(name, `one of ${values.join(', ')}`, (text) => values.find((value) => value === text));
  }

  count(name: Name, max: number): number | undefined {
    return this.checked(name, `a whole number from 1 to ${max}`, (text) =>
      /^[1-9]\d*$/.test(text) && Number(text) <= max ? Number(text) : undefined,
    );
  }

  time(name: Name): Date | undefined {
    return this.checked(name, 'a time such as 2026-05-01T09:30:00Z', (text) =>
      isRFC3339(text) && isISO8601(text, { strict: true }) && Date.parse(text) >= 0 ? new Date(text) : undefined,
    );
  }

  private checked<T>(name: Name, expected: string, parse: (text: string) => T | undefined): T | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const value = parse(text);
    if (value === undefined) throw invalid(`${name} must be ${expected}.`);
    return value;
  }
}
