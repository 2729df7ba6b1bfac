import { createHmac } from 'node:crypto';
import { actionFor, type Action, type Policy } from '@blotter/policy';
import { formatToken } from '@blotter/tokens';
import type { Replacer, Standing } from '../scanner-types';
import { Dice } from './dice';
import { generalize } from './generalize';
import { synthesize } from './synthesize';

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
  const diceFor = (seed: string) => new Dice((round) => digest(`stand-in ${round}`, seed));

  function replace(type: string, value: string, standing: Standing = {}): string {
    const action = actionAt(policy, type, standing);
    if (standing.fhir === 'base64' && (action === 'synthesize' || policy.preset === 'hipaa')) return btoa(`[${type}]`);
    switch (action) {
      case 'token': {
        const token = formatToken(type, digest('token', value));
        (sink ?? tokens).set(token, value);
        return token;
      }
      case 'generalize':
        return generalize(type, value, standing) ?? `[${type}]`;
      case 'label':
        return `[${type}]`;
      case 'mask':
        return value.replace(/[^\r\n]/gu, '*');
      case 'synthesize':
        return synthesize(type, value, diceFor, standing);
      case 'remove':
        return '';
      case 'keep':
        return value;
    }
  }
  return { replace, tokens };
}

/** Clinical records must still load, and a token is neither a FHIR id nor a coordinate. */
function actionAt(policy: Policy, type: string, { action, fhir, isNumber }: Standing): Action {
  const chosen = action ?? actionFor(policy, type);
  if (policy.preset !== 'hipaa' || chosen !== 'token') return chosen;
  if (fhir === 'id') return 'synthesize';
  return isNumber && type === 'LOCATION' ? 'generalize' : chosen;
}
