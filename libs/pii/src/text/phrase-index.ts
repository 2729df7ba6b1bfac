import { WORD_CHARACTER } from './tokens';

export interface PhraseMatch<Value> {
  start: number;
  end: number;
  value: Value;
}

enum Kind {
  Unseen,
  Word,
  Capital,
  Digit,
  /** Separates words: `Mary Ann`, `Mary-Ann`. */
  Gap,
  /** May stand inside a word or between two: `D.O.B`. */
  Dot,
  Other,
}

const MAX_SKIPPED = 24;
const IS_WORD = new RegExp(WORD_CHARACTER, 'u');
const kinds = new Uint8Array(0x10000);
const folded = new Uint16Array(0x10000);

function kindAt(text: string, offset: number): Kind {
  if (offset < 0 || offset >= text.length) return Kind.Other;
  const code = text.charCodeAt(offset);
  return kinds[code] || classify(code);
}

function classify(code: number): Kind {
  const character = String.fromCharCode(code);
  const lower = character.toLowerCase();
  // Only Latin accents are dropped: a Korean syllable, say, also comes apart.
  folded[code] = (code < 0x250 || (code >= 0x1e00 && code < 0x1f00) ? lower.normalize('NFD') : lower).charCodeAt(0);
  if (/\.|[\u0300-\u036f]/.test(character)) return (kinds[code] = Kind.Dot);
  if (/[\s_'/(),-]/.test(character)) return (kinds[code] = Kind.Gap);
  if (!IS_WORD.test(character)) return (kinds[code] = Kind.Other);
  if (/\d/.test(character)) return (kinds[code] = Kind.Digit);
  return (kinds[code] = lower === character ? Kind.Word : Kind.Capital);
}

for (let code = 0; code < 0x80; code++) classify(code);

const isWord = (kind: Kind) => kind === Kind.Word || kind === Kind.Capital || kind === Kind.Digit;
const isSkipped = (kind: Kind) => kind === Kind.Gap || kind === Kind.Dot;
const extend = (hash: number, code: number) => (Math.imul(hash, 0x01000193) + folded[code]! + 1) & 0x3fffffff;

/** A phrase without its case, accents and separators, and the number of gaps between its words. */
function skeletonOf(phrase: string): { skeleton: string; gaps: number } {
  let skeleton = '';
  let gaps = 0;
  let inGap = false;
  for (let at = 0; at < phrase.length; at++) {
    const kind = kindAt(phrase, at);
    if (kind === Kind.Gap) inGap = skeleton !== '';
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

  /** The first value given for a phrase stays. */
  add(phrase: string, value: Value): void {
    const { skeleton, gaps } = skeletonOf(phrase);
    if (!skeleton) return;
    const entry = this.phrases.get(skeleton) ?? { gaps, value };
    // A long number is the same number however it is grouped. `Isa` is not `is a`.
    entry.gaps = skeleton.length >= 7 && /\d/.test(skeleton) ? Infinity : Math.max(gaps, entry.gaps);
    this.phrases.set(skeleton, entry);
    let hash = 0;
    for (let at = 0; at < phrase.length; at++) {
      if (isSkipped(kindAt(phrase, at))) continue;
      hash = extend(hash, phrase.charCodeAt(at));
      if (!this.prefixes.has(hash)) this.prefixes.set(hash, false);
    }
    this.prefixes.set(hash, true);
  }

  /** The longest match at each place, in order and not overlapping. */
  find(text: string): PhraseMatch<Value>[] {
    const matches: PhraseMatch<Value>[] = [];
    if (!this.phrases.size) return matches;
    for (let start = 0; start < text.length; start++) {
      if (isSkipped(kindAt(text, start)) || !this.isBoundary(text, start)) continue;
      const match = this.matchAt(text, start);
      if (!match) continue;
      matches.push(match);
      start = match.end - 1;
    }
    return matches;
  }

  private matchAt(text: string, start: number): PhraseMatch<Value> | undefined {
    let ends: number[] | undefined;
    for (let at = start, hash = 0, skipped = 0; at < text.length && skipped <= MAX_SKIPPED; at++) {
      if (isSkipped(kindAt(text, at))) {
        skipped++;
        continue;
      }
      skipped = 0;
      hash = extend(hash, text.charCodeAt(at));
      const isWhole = this.prefixes.get(hash);
      if (isWhole === undefined) break;
      if (isWhole && this.isBoundary(text, at + 1)) (ends ??= []).push(at + 1);
    }
    for (const end of ends?.reverse() ?? []) {
      const { skeleton, gaps } = skeletonOf(text.slice(start, end));
      const phrase = this.phrases.get(skeleton);
      if (phrase && gaps <= phrase.gaps) return { start, end, value: phrase.value };
    }
    return undefined;
  }

  private isBoundary(text: string, offset: number): boolean {
    const before = kindAt(text, offset - 1);
    const after = kindAt(text, offset);
    if (!isWord(before) || !isWord(after)) return true;
    const startsPart = after === Kind.Digit ? before !== Kind.Digit : after === Kind.Capital && before === Kind.Word;
    return this.splitsIdentifiers && startsPart;
  }
}
