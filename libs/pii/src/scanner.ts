import { actionFor, type Policy } from '@blotter/policy';
import type { Finding, Scanner } from './scanner-types';

export const DETECTOR_VERSION = '0';

const PATTERNS: [type: string, pattern: RegExp][] = [
  ['EMAIL_ADDRESS', /[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}/g],
  ['CREDIT_CARD', /\b[3-6]\d{3}(?:[ -]?\d{4}){3}\b/g],
  ['US_SSN', /\b\d{3}-\d{2}-\d{4}\b/g],
  ['PHONE_NUMBER', /(?:\+\d{1,3} )?(?:\(\d{3}\) ?|\b\d{3}[ .-])\d{3}[ .-]\d{4}\b/g],
  ['STREET_ADDRESS', /\b\d{1,5}(?: [A-Z][a-z]+){1,3} (?:St|Street|Ave|Avenue|Rd|Road|Lane|Drive|Way)\b/g],
  ['PERSON', /(?<!\p{L})\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+){1,2}/gu],
];

/** Does the one-time work of the first scan ahead of it. */
export function loadModel(): void {
  createScanner().find([{ text: 'Ana Ruiz' }]);
}

export function createScanner(policy: Policy = {}): Scanner {
  const find = (text: string): Finding[] => {
    const found: Finding[] = [];
    for (const [type, pattern] of PATTERNS) {
      for (const { 0: value, index: start } of text.matchAll(pattern)) {
        const end = start + value.length;
        if (!found.some((other) => other.start < end && start < other.end))
          found.push({ type, start, end, score: 0.8 });
      }
    }
    return found.filter(({ type }) => actionFor(policy, type) !== 'keep').sort((a, b) => a.start - b.start);
  };
  return { find: (passages) => passages.map(({ text }) => find(text)) };
}
