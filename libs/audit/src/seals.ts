import { sha256 } from '@blotter/crypto';
import { GENESIS } from '@blotter/event-store';
import { sign, verify, type KeyObject } from 'node:crypto';
import { Tampering, type Head } from './chain-check';

export const HEADS_PER_SEAL = 1000;

/** Closes a checkpoint or an export, and says what it holds. */
export interface Manifest {
  kind: 'checkpoint' | 'export';
  filter: object;
  streams: number;
  events: number;
}

/**
 * A signed statement of heads. A chain of events alone cannot show that its end was cut off, or that it is gone.
 * Seals are chained in turn, so that any number of heads can be signed and checked in flat memory.
 */
export interface Seal {
  format: 1;
  previous: string;
  at: string;
  heads?: Head[];
  manifest?: Manifest;
}

export interface Signed {
  body: string;
  signature: Buffer;
}

export function signSeal(
  key: KeyObject,
  previous: Signed | undefined,
  content: Pick<Seal, 'heads' | 'manifest'>,
): Signed {
  const body = JSON.stringify({
    format: 1,
    previous: linkTo(previous),
    at: new Date().toISOString(),
    ...content,
  } satisfies Seal);
  return { body, signature: sign(null, Buffer.from(body), key) };
}

/** `place` names the seal in an error. */
export function openSeal(
  key: KeyObject,
  previous: Signed | undefined,
  { body, signature }: Signed,
  place: string,
): Seal {
  if (!verify(null, Buffer.from(body), key, signature))
    throw new Tampering(`${place} was changed, or was signed with another key.`);
  const seal = JSON.parse(body) as Seal;
  if (seal.previous !== linkTo(previous))
    throw new Tampering(`The signed list of heads before ${place.toLowerCase()} is missing.`);
  return seal;
}

const linkTo = (seal: Signed | undefined): string => (seal ? sha256(seal.body) : GENESIS);
