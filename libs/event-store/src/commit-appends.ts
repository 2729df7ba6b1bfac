import { binaryArray, type Database } from '@blotter/db';
import type { EncodedEvent, HeadRow } from './rows';

/** One task's share of a group commit. */
export interface Append {
  head: HeadRow;
  expected: number;
  events: EncodedEvent[];
  /** Both only for a new task. */
  wrappedKey?: Buffer;
  contextKey?: Buffer;
  view?: Buffer;
  messageKey?: Buffer;
  fingerprint?: Buffer;
  /** The numbers of the webhooks that are now owed something. */
  webhooks: number[];
  /** For a purge: when its messages' ids may be used again. */
  forgetAt?: string;
}

const PARAMETERS = `
  ids => $1::text[]::uuid[], expected_versions => $2, heads_json => $3, context_keys => $4, wrapped_keys => $5, views => $6,
  new_message_keys => $7, fingerprints => $8,
  event_places => $9, event_versions => $10, bodies => $11, hashes => $12, payloads => $13,
  webhook_places => $14, webhook_numbers => $15, forget_ats => $16::text[]::timestamptz[], lease => make_interval(secs => $17)`;

/** Commits a batch in one statement, and tells for each append whether it was accepted. */
export async function commitAppends(db: Database, appends: Append[], leaseSeconds: number): Promise<boolean[]> {
  const events = appends.flatMap((append) => append.events);
  // Events and webhooks name their append by its place in the batch.
  const eventPlaces = appends.flatMap((append, index) => append.events.map(() => index + 1));
  const webhooks = appends.flatMap((append, index) => append.webhooks.map((number) => ({ place: index + 1, number })));

  const [result] = await db.query<{ accepted: number[] }>(`SELECT append_tasks(${PARAMETERS}) AS accepted`, [
    binaryArray('text', appends, ({ head }) => head.id),
    binaryArray('int', appends, ({ expected }) => expected),
    JSON.stringify(appends.map(({ head }) => head)),
    binaryArray('bytea', appends, ({ contextKey }) => contextKey),
    binaryArray('bytea', appends, ({ wrappedKey }) => wrappedKey),
    binaryArray('bytea', appends, ({ view }) => view),
    binaryArray('bytea', appends, ({ messageKey }) => messageKey),
    binaryArray('bytea', appends, ({ fingerprint }) => fingerprint),
    binaryArray('int', eventPlaces, (place) => place),
    binaryArray('int', events, ({ version }) => version),
    binaryArray('text', events, ({ body }) => body),
    binaryArray('text', events, ({ hash }) => hash),
    binaryArray('bytea', events, ({ sealed }) => sealed),
    binaryArray('int', webhooks, ({ place }) => place),
    binaryArray('int', webhooks, ({ number }) => number),
    binaryArray('text', appends, ({ forgetAt }) => forgetAt),
    leaseSeconds,
  ]);
  const accepted = new Set(result!.accepted);
  return appends.map((_, index) => accepted.has(index + 1));
}
