import { isId } from '@blotter/crypto';
import { invalid } from '@blotter/errors';
import { isISO8601 } from 'class-validator';
import type { Moment } from './audit-trail';
import type { ExportFilter } from './export';

type Texts<T> = { [Name in keyof T]?: string };

export function parseMoment({ version, at }: Texts<Moment>): Moment {
  if (version !== undefined && at !== undefined) throw invalid('Give version or at, not both.');
  if (version !== undefined && !/^[1-9]\d{0,8}$/.test(version)) throw invalid('version must be a whole number from 1.');
  return { version: version === undefined ? undefined : Number(version), at: parseTime('at', at, 'T23:59:59.999Z') };
}

export function parseExportFilter({ organizationId, taskId, from, to }: Texts<ExportFilter>): ExportFilter {
  for (const [name, id] of Object.entries({ organizationId, taskId }))
    if (id !== undefined && !isId(id)) throw invalid(`${name} is not an id.`);
  return {
    organizationId,
    taskId,
    from: parseTime('from', from, 'T00:00Z'),
    to: parseTime('to', to, 'T23:59:59.999Z'),
  };
}

/** In the form of events' times, which sorts as text. A date alone is a day in UTC, of which `ofDay` picks one end. */
function parseTime(name: string, text: string | undefined, ofDay: string): string | undefined {
  if (text === undefined) return undefined;
  // An unescaped plus in a query arrives as a space.
  const full = text.length === 10 ? text + ofDay : text.replace(/ (?=\d\d:?\d\d$)/, '+');
  const time = isISO8601(full, { strict: true }) && /^\d{4}-.*(Z|[+-]\d\d:?\d\d)$/.test(full) ? Date.parse(full) : NaN;
  if (Number.isNaN(time))
    throw invalid(`${name} must be a date, or a time with its zone, such as 2027-01-31T12:00:00Z.`);
  return new Date(time).toISOString();
}
