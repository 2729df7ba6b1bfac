// What the tagger sees of a token. training/features.py must give the same numbers.

export const TRIGRAM_ROWS = 1 << 14;
export const MAX_TRIGRAMS = 16;
const MAX_LENGTH = 10;
const CASES = 8;
const GAPS = 4;
export const SHAPE_ROWS = CASES * MAX_LENGTH * GAPS;

const FNV_START = 0x811c9dc5 | 0;
const fnv = (hash: number, point: number) => Math.imul(hash ^ point, 0x01000193);

/** The code points of a word in lower case, without accents, and with every digit as 0. */
export function keyOf(word: string): number[] {
  const lower = word.toLowerCase();
  const plain = /[^ -~]/.test(lower) ? lower.normalize('NFD').replace(/[\u0300-\u036f]/g, '') : lower;
  const key: number[] = [];
  for (let at = 0; at < plain.length; at++) {
    const point = plain.codePointAt(at)!;
    if (point > 0xffff) at++;
    key.push(point >= 0x30 && point <= 0x39 ? 0x30 : point);
  }
  return key;
}

/** 31 bits. */
export function wordHash(key: number[]): number {
  let hash = FNV_START;
  for (const point of key) hash = fnv(hash, point);
  return (hash ^ (hash >>> 15)) >>> 1;
}

/** For the letter at `at` with its neighbours, or the marks for a word's ends. */
export function trigramRow(key: number[], at: number): number {
  const before = at > 0 ? key[at - 1]! : 1;
  const after = at + 1 < key.length ? key[at + 1]! : 2;
  return (fnv(fnv(fnv(FNV_START, before), key[at]!), after) >>> 8) % TRIGRAM_ROWS;
}

/** @param space What stands between this token and the one before it. */
export function shapeRow(word: string, length: number, space: string): number {
  const gap = space === ' ' ? 1 : space === '' ? 0 : space.includes('\n') ? 3 : 2;
  return (caseOf(word) * MAX_LENGTH + Math.min(Math.max(length, 1), MAX_LENGTH) - 1) * GAPS + gap;
}

/** Caseless, lower, capitals, capitalised, mixed; or with digits: and capitals, and lower case, alone. */
function caseOf(word: string): number {
  let hasDigit = false;
  let hasLower = false;
  let lastCapital = -1;
  for (let at = 0; at < word.length; at++) {
    const code = word.charCodeAt(at);
    if (code >= 0x61 && code <= 0x7a) hasLower = true;
    else if (code >= 0x41 && code <= 0x5a) lastCapital = at;
    else if (code >= 0x30 && code <= 0x39) hasDigit = true;
    else if (code > 0x7f) {
      const character = word.charAt(at);
      if (character !== character.toLowerCase()) lastCapital = at;
      else if (character !== character.toUpperCase()) hasLower = true;
    }
  }
  if (hasDigit) return lastCapital >= 0 ? 5 : hasLower ? 6 : 7;
  if (lastCapital < 0) return hasLower ? 1 : 0;
  return !hasLower ? 2 : lastCapital === 0 ? 3 : 4;
}
