import { WORD_CHARACTER } from './tokens';

export interface PhraseMatch<Value> {
  start: number;
  end: number;
  value: Value;
}

const UNSEEN = 0;
const LETTER = 1;
const CAPITAL = 2;
const DIGIT = 3;
const OTHER = 4;
/** Separates words: `Mary Ann`, `Mary-Ann`. */
const GAP = 5;
/** May stand inside a word or between two: `D.O.B`. */
const DOT = 6;
/** Of a character: one of the above. */
type Kind = number;

const MAX_SKIPPED = 24;
const IS_WORD = new RegExp(WORD_CHARACTER, 'u');
const kinds = new Uint8Array(0x10000);
const folded = new Uint16Array(0x10000);

function kindAt(text: string, offset: number): Kind {
  if (offset >= text.length) return OTHER;
  const code = text.charCodeAt(offset);
  return kinds[code] === UNSEEN ? classify(code) : kinds[code]!;
}

function classify(code: number): Kind {
  const character = String.fromCharCode(code);
  const lower = character.toLowerCase();
  // Only Latin accents are dropped: a Korean syllable, say, also comes apart.
  folded[code] = (code < 0x250 || (code >= 0x1e00 && code < 0x1f00) ? lower.normalize('NFD') : lower).charCodeAt(0);
  if (/\.|[\u0300-\u036f]/.test(character)) return (kinds[code] = DOT);
  if (/[\s_'/(),-]/.test(character)) return (kinds[code] = GAP);
  if (!IS_WORD.test(character)) return (kinds[code] = OTHER);
  if (/\d/.test(character)) return (kinds[code] = DIGIT);
  return (kinds[code] = lower === character ? LETTER : CAPITAL);
}

for (let code = 0; code < 0x80; code++) classify(code);

const isWord = (kind: Kind) => kind <= DIGIT;
const isSkipped = (kind: Kind) => kind >= GAP;
const extend = (hash: number, code: number) => Math.imul(hash ^ (code + 1), 0x01000193) & 0x3fffffff;

/** A phrase without its case, accents and separators, and the number of gaps between its words. */
function skeletonOf(phrase: string): { skeleton: string; gaps: number } {
  let skeleton = '';
  let gaps = 0;
  let inGap = false;
  for (let at = 0; at < phrase.length; at++) {
    const kind = kindAt(phrase, at);
    if (kind === GAP) inGap = skeleton !== '';
    if (isSkipped(kind)) continue;
    if (inGap) gaps++;
    inGap = false;
    skeleton += String.fromCharCode(folded[phrase.charCodeAt(at)]!);
  }
  return { skeleton, gaps };
}

/**
 * Finds many phrases at once as whole words, whatever their case, accents and separators, in time that grows with the
 * text and not with the number of phrases. `first name` matches `First_Name` and `firstName`.
 */
export class PhraseIndex<Value> {
  /** The hash of each beginning of a phrase, and whether it is a whole phrase too. */
  private readonly prefixes = new Map<number, boolean>();
  private readonly phrases = new Map<string, { gaps: number; value: Value }>();

  /** @param splitsIdentifiers Whether `phone` is a word of `homePhone` and `phone2`. */
  constructor(private readonly splitsIdentifiers = false) {}

  get size(): number {
    return this.phrases.size;
  }

  /** The first value given for a phrase stays. */
  add(phrase: string, value: Value): void {
    const { skeleton, gaps } = skeletonOf(phrase);
    if (!skeleton) return;
    const entry = this.phrases.get(skeleton) ?? { gaps, value };
    // A long number is the same number however it is grouped. `Isa` is not `is a`.
    entry.gaps = skeleton.length >= 7 && /\d/.test(skeleton) ? skeleton.length : Math.max(gaps, entry.gaps);
    this.phrases.set(skeleton, entry);
    let hash = 0;
    for (let at = 0; at < skeleton.length; at++) {
      hash = extend(hash, skeleton.charCodeAt(at));
      if (!this.prefixes.has(hash)) this.prefixes.set(hash, false);
    }
    this.prefixes.set(hash, true);
  }

  /** The longest match at each place, in order and not overlapping. */
  find(text: string): PhraseMatch<Value>[] {
    const matches: PhraseMatch<Value>[] = [];
    if (!this.phrases.size) return matches;
    for (let start = 0, before = OTHER; start < text.length; start++) {
      const kind = kindAt(text, start);
      const match = !isSkipped(kind) && this.isBoundary(before, kind) ? this.matchAt(text, start) : undefined;
      before = kind;
      if (!match) continue;
      matches.push(match);
      start = match.end - 1;
      before = kindAt(text, start);
    }
    return matches;
  }

  private matchAt(text: string, start: number): PhraseMatch<Value> | undefined {
    let ends: number[] | undefined;
    for (let at = start, hash = 0, skipped = 0; at < text.length && skipped <= MAX_SKIPPED; at++) {
      const kind = kindAt(text, at);
      if (isSkipped(kind)) {
        skipped++;
        continue;
      }
      skipped = 0;
      hash = extend(hash, folded[text.charCodeAt(at)]!);
      const isWhole = this.prefixes.get(hash);
      if (isWhole === undefined) break;
      if (isWhole && this.isBoundary(kind, kindAt(text, at + 1))) (ends ??= []).push(at + 1);
    }
    return ends && this.longestOf(text, start, ends);
  }

  /** Hashes can collide, so the phrase itself is looked up. */
  private longestOf(text: string, start: number, ends: number[]): PhraseMatch<Value> | undefined {
    for (const end of ends.reverse()) {
      const { skeleton, gaps } = skeletonOf(text.slice(start, end));
      const phrase = this.phrases.get(skeleton);
      if (phrase && gaps <= phrase.gaps) return { start, end, value: phrase.value };
    }
    return undefined;
  }

  private isBoundary(before: Kind, after: Kind): boolean {
    if (!isWord(before) || !isWord(after)) return true;
    const startsPart = after === DIGIT ? before !== DIGIT : after === CAPITAL && before === LETTER;
    return this.splitsIdentifiers && startsPart;
  }
}
