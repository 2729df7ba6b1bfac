import { sha256 } from '@blotter/crypto';
import type { Stamp } from '@blotter/tasks';

export const SCHEMA_VERSION = 1;

/** What precedes a stream's first event. */
export const GENESIS = '0'.repeat(64);

/** The JSON that is stored and hashed. */
export interface EventBody extends Stamp {
  schema: number;
  type: string;
  data: object;
  /** SHA-256 of the sealed payload. Without the task's key it cannot confirm a guess at the content. */
  digest?: string;
}

/** An event's hash, in hex, from its predecessor's and its stored body. */
export const chain = (previousHash: string, body: string): string => sha256(previousHash + body);
