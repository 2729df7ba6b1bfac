import { DIGIT, EXACT, GAP, OTHER, UNSEEN, type Kind } from './alphabets';
import { Hash, HashTable } from './hash-table';

export interface PhraseMatch<Value> {
  start: number;
  end: number;
  value: Value;
}

/** So many characters tell whether a phrase may begin at a place. */
const HEAD = 4;
/** An entry is the number of its value times this, plus the most gaps that its phrase may have. */
const GAP_COUNTS = 256;
const ANY_GAPS = GAP_COUNTS - 1;

const isWord = (kind: Kind) => kind <= DIGIT;
const isSkipped = (kind: Kind) => kind >= GAP;
const isBoundary = (before: Kind, after: Kind) => !isWord(before) || !isWord(after);
const always = () => true;

/**
 * Finds many phrases at once as whole words, whatever their case, accents and separators, in time that grows with the
 * text and not with the number of phrases. `first name` matches `First_Name` and `firstName`. Only hashes are kept, so
 * millions of phrases fit, as long as they share a few values.
 */
export class PhraseIndex<Value> {
  private readonly entries = new HashTable();
  /** By a head: the length of the longest phrase that begins so. */
  private readonly longest = new HashTable();
  private readonly values: Value[] = [];
  private readonly numbers = new Map<Value, number>();
  private readonly hash = new Hash();

  constructor(private readonly alphabet = EXACT) {}

  get size(): number {
    return this.entries.size;
  }

  get(phrase: string): Value | undefined {
    this.digest(phrase);
    return this.valueIn(this.entries.get(this.hash));
  }

  /** The phrase then matches with as many gaps as any of its spellings had, or with `gaps`. */
  set(phrase: string, value: Value, gaps?: number): void {
    const ownGaps = this.digest(phrase);
    const { length } = this.hash;
    if (length === 0) return;
    // A long number or name is the same however it is grouped. `Isa` is not `is a`.
    const isNumber = length >= 7 && /\d/.test(phrase);
    gaps ??=
      isNumber || (length >= 10 && ownGaps > 0)
        ? ANY_GAPS
        : Math.max(ownGaps, this.entries.get(this.hash) % GAP_COUNTS);
    if (!this.numbers.has(value)) this.numbers.set(value, this.values.push(value));
    this.entries.set(this.hash, this.numbers.get(value)! * GAP_COUNTS + Math.min(gaps, ANY_GAPS));
    this.digest(phrase, HEAD);
    this.longest.set(this.hash, Math.max(length, this.longest.get(this.hash)));
  }

  /** The longest acceptable match at each place, in order and not overlapping. */
  find(text: string, accepts: (match: PhraseMatch<Value>) => boolean = always): PhraseMatch<Value>[] {
    const matches: PhraseMatch<Value>[] = [];
    if (this.size === 0) return matches;
    for (let start = 0, before = OTHER; start < text.length; start++) {
      const kind = this.alphabet.kindAt(text, start);
      if (kind === UNSEEN) continue;
      const match = !isSkipped(kind) && isBoundary(before, kind) && this.matchAt(text, start, accepts);
      before = kind;
      if (!match) continue;
      matches.push(match);
      start = match.end - 1;
      before = this.alphabet.kindAt(text, start);
    }
    return matches;
  }

  /** The longest acceptable match that begins at `start`. */
  matchAt(text: string, start: number, accepts: (match: PhraseMatch<Value>) => boolean = always) {
    const { alphabet, hash } = this;
    let longest: PhraseMatch<Value> | undefined;
    let limit = HEAD;
    let before = GAP;
    let separators = 0;
    let gaps = 0;
    let inGap = false;
    hash.reset();
    for (let at = start; limit > 0 && separators <= alphabet.maxSeparators; at++) {
      const kind = alphabet.kindAt(text, at);
      if (kind === UNSEEN) continue;
      const entry = !isSkipped(before) && isBoundary(before, kind) ? this.entries.get(hash) : 0;
      if (entry !== 0 && Math.min(gaps, ANY_GAPS) <= entry % GAP_COUNTS) {
        const match = { start, end: at, value: this.valueIn(entry)! };
        if (accepts(match)) longest = match;
      }
      if (at === text.length || hash.length === limit) break;
      before = kind;
      if (isSkipped(kind)) {
        separators++;
        inGap ||= kind === GAP;
        continue;
      }
      if (inGap) gaps++;
      inGap = false;
      separators = 0;
      hash.add(alphabet.folded[text.charCodeAt(at)]!);
      if (hash.length === HEAD) limit = this.longest.get(hash);
    }
    return longest;
  }

  /** Leaves the hash of a phrase, or of its beginning, in `this.hash`. Returns the number of gaps between its words. */
  private digest(phrase: string, length = phrase.length): number {
    const { alphabet, hash } = this;
    let gaps = 0;
    let inGap = false;
    hash.reset();
    for (let at = 0; at < phrase.length && hash.length < length; at++) {
      const kind = alphabet.kindAt(phrase, at);
      if (kind === GAP) inGap = hash.length > 0;
      if (isSkipped(kind)) continue;
      if (inGap) gaps++;
      inGap = false;
      hash.add(alphabet.folded[phrase.charCodeAt(at)]!);
    }
    return gaps;
  }

  private valueIn(entry: number): Value | undefined {
    return entry === 0 ? undefined : this.values[Math.floor(entry / GAP_COUNTS) - 1];
  }
}
