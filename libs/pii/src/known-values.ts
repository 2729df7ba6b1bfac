import { isOrdinaryWord, NAME_TYPES } from './model/tagger';
import { opensQuestionOrOrder } from './names';
import type { Finding } from './scanner-types';
import { PhraseIndex } from './text/phrase-index';
import { wordSet, wordsOf } from './text/tokens';

interface Known {
  type: string;
  score: number;
  /** An everyday word, which is the value again only where it has a capital. */
  needsCapital: boolean;
}

const MAX_LENGTH = 200;
/** The model's lesser guesses are not spread: one slip would repeat through a whole document. */
const SURE_NAME = 0.5;
const NEVER_ALONE = wordSet(
  'the and for van von der den del bin ibn mrs miss prof sir jnr snr you she her his not new',
);

/** The values found so far in a task, to be found wherever else they stand. */
export class KnownValues {
  private readonly index = new PhraseIndex<Known>();
  /** Shared between values, so that each costs no more than its hash. */
  private readonly kinds = new Map<string, Known>();

  learn(value: string, { type, score }: Finding): void {
    // A short number, such as an age, is mostly something else when it comes again.
    if (value.length > MAX_LENGTH || value.length < (/^\d+$/.test(value) ? 4 : 2)) return;
    if (type === 'DATE_TIME' && !/\d/.test(value)) return;
    const words = NAME_TYPES.has(type) ? wordsOf(value) : [];
    if (NAME_TYPES.has(type) && score < SURE_NAME && words.every(isOrdinaryWord)) return;
    this.add(value, type, score);
    if (type === 'PERSON' && words.length > 1 && score >= SURE_NAME) {
      for (const word of words) if (word.length > 2 || /^\p{Lu}\p{Ll}$/u.test(word)) this.add(word, type, score);
    }
  }

  /** The places in a text that `found`, which is in order, does not hold already. */
  find(text: string, found: Finding[]): Finding[] {
    const repeats: Finding[] = [];
    if (found[0]?.start === 0 && found[0].end === text.length) return repeats;
    let next = 0;
    for (const { start, end, value } of this.index.find(text)) {
      while (next < found.length && found[next]!.end < end) next++;
      if (next < found.length && found[next]!.start <= start) continue;
      if (value.needsCapital && !isUsedAsName(text, start, end)) continue;
      repeats.push({ type: value.type, start, end, score: value.score });
    }
    return repeats;
  }

  private add(value: string, type: string, score: number): void {
    const isWord = /^\p{L}+$/u.test(value);
    if (isWord && NEVER_ALONE.has(value.toLowerCase())) return;
    const isOrdinary = isWord && isOrdinaryWord(value);
    if (isOrdinary && value.length < 3) return;
    // Whoever writes `my name is bill` will not use a capital later.
    const isSureInLowerCase = score >= 0.9 && value === value.toLowerCase();
    const needsCapital = isWord && (value.length < 3 || (isOrdinary && NAME_TYPES.has(type) && !isSureInLowerCase));
    const percent = Math.round(score * 100);
    const key = `${type} ${percent} ${needsCapital}`;
    if (!this.kinds.has(key)) this.kinds.set(key, { type, score: percent / 100, needsCapital });
    this.index.add(value, this.kinds.get(key)!);
  }
}

const isUsedAsName = (text: string, start: number, end: number) =>
  /\p{Lu}/u.test(text.charAt(start)) && !opensQuestionOrOrder(text, start, end);
