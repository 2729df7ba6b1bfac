import { randomBytes } from 'node:crypto';
import { parsePolicy, type Policy } from '@blotter/policy';
import { detectContents, redactContents, type Entity, type RedactedEntity } from './contents';
import { createReplacer } from './replace/replacer';
import { restoreContent } from './restore';
import { createScanner } from './scanner';

export interface RedactOptions {
  policy?: Policy;
  /** A secret. Calls with the same key give a value the same token or stand-in. Random by default. */
  key?: Uint8Array | string;
}

export interface Redaction {
  text: string;
  entities: RedactedEntity[];
  /** Each token with its original value, for `restore`. As sensitive as the original text. */
  tokens: Record<string, string>;
}

/** Finds the personal data in a text. */
export function detect(text: string, policy?: Policy): Entity[] {
  return detectContents([textContent(text)], createScanner(checked(policy)))[0]!;
}

/** Replaces the personal data in a text, by default with tokens that `restore` can put back. */
export function redact(text: string, { policy, key = randomBytes(32) }: RedactOptions = {}): Redaction {
  const rules = checked(policy);
  const replacer = createReplacer(rules, typeof key === 'string' ? Buffer.from(key) : key);
  const [result] = redactContents([textContent(text)], createScanner(rules), replacer);
  const { content, entities } = result as { content: { text: string }; entities: RedactedEntity[] };
  return { text: content.text, entities, tokens: Object.fromEntries(replacer.tokens) };
}

/** Puts the values of `tokens` back into a text. Other tokens stay as they are. */
export function restore(text: string, tokens: Readonly<Record<string, string>>): string {
  if (typeof tokens !== 'object' || !tokens) throw new TypeError('tokens must be the object that redact() returned');
  const { content } = restoreContent(textContent(text), (token) => tokens[token]);
  return (content as { text: string }).text;
}

function textContent(text: unknown): { text: string } {
  if (typeof text !== 'string') throw new TypeError(`text must be a string, not ${typeof text}`);
  return { text };
}

const checked = (policy?: Policy): Policy => (policy === undefined ? {} : parsePolicy(policy));
