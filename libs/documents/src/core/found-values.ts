import type { Finding } from '@blotter/pii';
import { PackedMap } from './packed.js';

const HEAD = 4;
const MIN_DIGITS = 7;
const MAX_LENGTH = 300;
const MAX_GAP = 3;
const EXCUSED = 1;
const SEPARATOR = 0;
const IGNORED = 1;

let foldTable: Uint16Array | undefined;

/** For each UTF-16 unit: its letter or digit without case or accent, or that it separates words, or that it is unseen. */
function folding(): Uint16Array {
  return (foldTable ??= Uint16Array.from({ length: 0x10000 }, (_, unit) => {
    const character = String.fromCharCode(unit);
    if (/[\p{M}\p{Cf}]/u.test(character)) return IGNORED;
    if (!/[\p{L}\p{N}\p{Cs}]/u.test(character)) return SEPARATOR;
    const base = character.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
    return base.length === 1 ? base.charCodeAt(0) : unit;
  }));
}

/** A 53-bit hash of letters and digits. A million values take a tenth of the memory that their strings would. */
class Hash {
  low = 0;
  high = 0;
  length = 0;

  reset(): void {
    this.low = this.high = this.length = 0;
  }

  add(unit: number): void {
    this.low = Math.imul(this.low ^ unit, 0x9e3779b1);
    this.low ^= this.low >>> 15;
    this.high = Math.imul(this.high ^ unit, 0x5f356495) + this.low;
    this.length++;
  }

  get value(): number {
    return (this.high >>> 11) * 2 ** 32 + (this.low >>> 0);
  }
}

interface Kind {
  type: string;
  /** A lone word may also be an ordinary one, so it matches only as a word with the same kind of initial. */
  word?: 'capital' | 'lower';
}

/** The values found in a file, to look for again whatever their case, accents and punctuation. */
export class FoundValues {
  /** By a value's hash: its place among the kinds. */
  private readonly values = new PackedMap();
  /** By a value's first letters: the length of the longest that begins so. */
  private readonly longest = new PackedMap();
  private readonly kinds: Array<Kind | undefined> = [undefined, undefined];
  private readonly hash = new Hash();

  get size(): number {
    return this.values.size;
  }

  /** Short numbers and words are left out: an age of 42 does not make every 42 personal. */
  add(type: string, value: string): void {
    const hasDigit = /\d/.test(value);
    if (!hasDigit && (type === 'DATE_TIME' || type === 'AGE')) return;
    const head = this.digest(value);
    const { length } = this.hash;
    if (length < (hasDigit ? MIN_DIGITS : HEAD) || length > MAX_LENGTH) return;
    const word = isLoneWord(value) ? initialOf(value) : undefined;
    const known = this.values.get(this.hash.value);
    if (known === EXCUSED || (known && word)) return;
    let kind = this.kinds.findIndex((other) => other?.type === type && other.word === word);
    if (kind < 0) kind = this.kinds.push({ type, word }) - 1;
    this.values.set(this.hash.value, kind);
    this.longest.set(head, Math.max(length, this.longest.get(head)));
  }

  /** Stops looking for a value, even if it is added again. */
  excuse(value: string): void {
    this.digest(value);
    this.values.set(this.hash.value, EXCUSED);
  }

  /** The longest known value at each word start. */
  search(text: string, loneWords = true): Finding[] {
    const fold = folding();
    const findings: Finding[] = [];
    let inWord = false;
    for (let at = 0; at < text.length && this.values.size > 0; at++) {
      const unit = fold[text.charCodeAt(at)]!;
      if (unit === IGNORED) continue;
      const finding = unit !== SEPARATOR && !inWord && this.matchAt(text, at, loneWords);
      inWord = unit !== SEPARATOR;
      if (!finding) continue;
      findings.push(finding);
      at = finding.end - 1;
    }
    return findings;
  }

  private matchAt(text: string, start: number, loneWords: boolean): Finding | undefined {
    const fold = folding();
    const { hash } = this;
    hash.reset();
    let match: Finding | undefined;
    let limit = HEAD;
    let gap = 0;
    let words = 0;
    for (let at = start; at <= text.length && gap <= MAX_GAP; at++) {
      const unit = at < text.length ? fold[text.charCodeAt(at)]! : SEPARATOR;
      if (unit > IGNORED) {
        if (hash.length === limit) break;
        gap = 0;
        hash.add(unit);
        if (hash.length === HEAD) limit = this.longest.get(hash.value);
        if (limit === 0) break;
      } else if (unit === SEPARATOR && gap++ === 0) {
        words++;
        const kind = hash.length >= HEAD && this.kinds[this.values.get(hash.value)];
        if (!kind || (kind.word && !(loneWords && words === 1 && kind.word === initialOf(text[start]!)))) continue;
        match = { type: kind.type, start, end: at, score: 1 };
      }
    }
    return match;
  }

  /** Leaves the value's hash in `this.hash`, and returns that of its head. */
  private digest(value: string): number {
    const fold = folding();
    let head = 0;
    this.hash.reset();
    for (let at = 0; at < value.length; at++) {
      const unit = fold[value.charCodeAt(at)]!;
      if (unit <= IGNORED) continue;
      this.hash.add(unit);
      if (this.hash.length === HEAD) head = this.hash.value;
    }
    return head;
  }
}

function initialOf(word: string): Kind['word'] {
  return /^\p{Lu}/u.test(word) ? 'capital' : 'lower';
}

export function isLoneWord(value: string): boolean {
  return /^[\p{L}\p{M}]+$/u.test(value);
}
