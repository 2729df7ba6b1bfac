import type { Finding, Replacer, Scanner } from '@blotter/pii';
import { type RedactedDocument, redactDocument, type RedactOptions } from '../src';

const PATTERNS = {
  EMAIL_ADDRESS: /[\w.]+@example\.com/g,
  US_SSN: /\b\d{3}-\d{2}-\d{4}\b/g,
  PHONE_NUMBER: /\b\d{3}-555-\d{4}\b/g,
  PERSON: /(?:Victor|Naomi|Renée)\s+\p{Lu}\p{Ll}+/gu,
};
const HEADINGS = { US_SSN: [/ssn/i, /^\d{9}$/], DATE_OF_BIRTH: [/birth/i, /^\d+[/-]\d+[/-]\d+$/] } as const;

/** A detector simple enough that these tests depend on the formats alone. It carries no value between passages. */
export const scanner: Scanner = {
  find: (passages) =>
    passages.map(({ text, context = '' }): Finding[] => {
      const labelled = Object.entries(HEADINGS).find(
        ([, [heading, value]]) => heading.test(context) && value.test(text),
      );
      if (labelled) return [{ type: labelled[0], start: 0, end: text.length, score: 1 }];
      return Object.entries(PATTERNS)
        .flatMap(([type, pattern]) =>
          [...text.matchAll(pattern)].map(({ 0: value, index }) => ({
            type,
            start: index,
            end: index + value.length,
            score: 1,
          })),
        )
        .sort((a, b) => a.start - b.start);
    }),
};

/** Finds these names wherever they stand. */
export function finding(...names: string[]): Scanner {
  const pattern = new RegExp(names.join('|'), 'g');
  const find = (text: string) =>
    [...text.matchAll(pattern)].map(({ 0: name, index }) => ({
      type: 'PERSON',
      start: index,
      end: index + name.length,
      score: 1,
    }));
  return { ...scanner, find: (passages) => passages.map(({ text }) => find(text)) };
}

export function replacing(replace: Replacer['replace']): Replacer {
  return { replace, tokens: new Map() };
}

export function redact(
  name: string,
  content: string | Buffer,
  options?: Partial<RedactOptions>,
): Promise<RedactedDocument> {
  const replacer = replacing((type) => `[${type}]`);
  return redactDocument({ name, bytes: Buffer.from(content) }, { scanner, replacer, ...options });
}

export async function redactText(name: string, content: string, options?: Partial<RedactOptions>): Promise<string> {
  return (await redact(name, content, options)).bytes.toString();
}
