import { createHmac } from 'node:crypto';
import { actionFor, type Policy } from '@blotter/policy';
import type { Replacer, Standing } from '../scanner-types';
import { Dice } from './dice';
import { synthesize } from './synthesize';
import { formatToken } from './token';

interface TokenSink {
  set(token: string, value: string): void;
}

/** @param sink Takes the tokens in place of `tokens`, for input that may give more of them than a map should hold. */
export function createReplacer(policy: Policy, key: Uint8Array, sink?: TokenSink): Replacer {
  if (!key.length) throw new RangeError('key is empty; give a secret, best of 32 random bytes');
  const tokens = new Map<string, string>();
  // UTF-8 would give all lone surrogates the same bytes, and so two values one token.
  const digest = (purpose: string, value: string) =>
    createHmac('sha256', key).update(`${purpose}:${value}`, 'utf16le').digest();

  function replace(type: string, value: string, { action }: Standing = {}): string {
    switch (action ?? actionFor(policy, type)) {
      case 'token': {
        const token = formatToken(type, digest('token', value));
        (sink ?? tokens).set(token, value);
        return token;
      }
      case 'generalize':
      case 'label':
        return `[${type}]`;
      case 'mask':
        return value.replace(/[^\r\n]/gu, '*');
      case 'synthesize':
        return synthesize(type, value, (seed) => new Dice((round) => digest(`stand-in ${round}`, seed)));
      case 'remove':
        return '';
      case 'keep':
        return value;
    }
  }
  return { replace, tokens };
}
