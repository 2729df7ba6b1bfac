import { randomBytes } from 'node:crypto';
import { parsePolicy, type Policy } from '@blotter/policy';
import { restorerOf, type Restorer } from '@blotter/tokens';
import { detectContents, redactContents, type Entity, type RedactedEntity } from './contents';
import { createReplacer } from './replace/replacer';
import { restoreContent } from './restore';
import { createScanner, type TaskScanner } from './scanner';
import type { Replacer } from './scanner-types';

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
  /** The names in the policy's `fields` and `subject` that match nothing, if there are any. */
  unmatchedFields?: string[];
}

/** Finds the personal data in a text. */
export function detect(text: string, policy?: Policy): Entity[] {
  return detectContents([textContent(text)], createScanner(checked(policy)))[0]!;
}

/** Replaces the personal data in a text, by default with tokens that `restore` can put back. */
export function redact(text: string, options: RedactOptions = {}): Redaction {
  const { scanner, replacer } = createTools(options);
  const [result] = redactContents([textContent(text)], scanner, replacer);
  const { content, entities } = result as { content: { text: string }; entities: RedactedEntity[] };
  const unmatchedFields = scanner.unmatchedFields();
  return {
    text: content.text,
    entities,
    tokens: Object.fromEntries(replacer.tokens),
    ...(unmatchedFields.length > 0 && { unmatchedFields }),
  };
}

/** What one call of the package works with, from its checked options. */
export function createTools({ policy, key = randomBytes(32) }: RedactOptions): {
  policy: Policy;
  scanner: TaskScanner;
  replacer: Replacer;
} {
  const rules = checked(policy);
  const replacer = createReplacer(rules, typeof key === 'string' ? Buffer.from(key) : key);
  return { policy: rules, scanner: createScanner(rules), replacer };
}

/** Puts the values of `tokens` back into a text. Other tokens stay as they are. */
export function restore(text: string, tokens: Readonly<Record<string, string>>): string {
  const { content } = restoreContent(textContent(text), lookUpIn(tokens));
  return (content as { text: string }).text;
}

/** Like `restore`, for a text that arrives in pieces and may be cut within a token. */
export function createRestorer(tokens: Readonly<Record<string, string>>): Restorer {
  const restorer = restorerOf(lookUpIn(tokens));
  return { push: (piece) => restorer.push(textContent(piece).text), end: () => restorer.end() };
}

function lookUpIn(tokens: Readonly<Record<string, string>>) {
  if (typeof tokens !== 'object' || !tokens) throw new TypeError('tokens must be the object that redact() returned');
  return (token: string) => tokens[token];
}

function textContent(text: unknown): { text: string } {
  if (typeof text !== 'string') throw new TypeError(`text must be a string, not ${typeof text}`);
  return { text };
}

const checked = (policy?: Policy): Policy => (policy === undefined ? {} : parsePolicy(policy));
