import { isId, open, seal } from '@blotter/crypto';
import { BlotterError } from '@blotter/errors';

export const OLDEST_FIRST = [{ createdAt: 'asc' as const }, { id: 'asc' as const }];

/** The row that an id from outside names. A malformed id and another organization's look exactly like a missing one. */
export async function found<Row>(what: string, id: string, find: () => Promise<Row | null>): Promise<Row> {
  const row = isId(id) ? await find() : null;
  if (!row) throw new BlotterError('not-found', `The organization has no ${what} with this id.`);
  return row;
}

export const sealJson = (key: Buffer, place: string, value: object): Uint8Array<ArrayBuffer> =>
  new Uint8Array(seal(key, place, JSON.stringify(value)));

export const openJson = <T>(key: Buffer, place: string, sealed: Uint8Array): T =>
  JSON.parse(open(key, place, sealed).toString()) as T;
