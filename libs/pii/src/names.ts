import { isOrdinaryWord, tagNames } from './model/tagger';
import { beginsEponym, isDrug, isFiller, isShorthand } from './no-names';
import { isCaption } from './rules/field-names';
import type { Finding } from './scanner-types';
import { PARTICLES, SPACELESS, splitIdentifier, TITLE, wordsOf } from './text/tokens';

const POSSIBLE = 0.25;
const LIKELY = 0.5;
const SURE = 0.95;
const IN_SPACELESS_SCRIPT = new RegExp(`^[${SPACELESS}]`);
/** What follows `Will`, `May` or `Chase` when they open a question or an order. */
const OBJECT = /^ (?:you|I|we|they|it|the|this|that|me|us|them|your|my|all)\b/;

/** What clinical notes put right after a name, in the same case. */
const TOLD = / (?:aware|notified|paged|updated|informed|called)$/i;

/** The model's findings, less those that are everyday words doing an everyday job. */
export function findNames(text: string, threshold: number): Finding[] {
  const names: Finding[] = [];
  if (!/\p{L}/u.test(text)) return names;
  for (const finding of tagNames(text, threshold)) {
    const name = narrowed(text, finding);
    const isDoubtful = name.score < Math.max(scoreAsHeading(text, name), scoreNeeded(text, name));
    if (name.start < name.end && !isDoubtful) names.push(name);
  }
  return names;
}

/** Leaves out a title, a verb as in `grant Ana`, and the first word of a sentence on the next line. */
function narrowed(text: string, { type, start, end, score }: Finding): Finding {
  const title = type === 'PERSON' ? TITLE.exec(text.slice(start, end + 1)) : null;
  const verb = /^(\p{Ll}+) (?=\p{Lu}\p{Ll}+ \p{Lu})/u.exec(text.slice(start, end));
  const skipped = title ?? (verb && isOrdinaryWord(verb[1]!) && !PARTICLES.has(verb[1]!) ? verb : null);
  const nextLine = /\n *(\p{Lu}\p{Ll}+) \p{Ll}$/u.exec(text.slice(Math.max(start, end - 30), end + 2));
  const cut =
    nextLine && isOrdinaryWord(nextLine[1]!)
      ? nextLine[0].length - 2
      : (TOLD.exec(text.slice(start, end))?.[0].length ?? 0);
  return { type, start: start + (skipped?.[0].length ?? 0), end: end - cut, score };
}

/** A word with a line to itself may have its capital as a heading. A person's name there may be a signature. */
function scoreAsHeading(text: string, { type, start, end }: Finding): number {
  const marks = /(?:^|\n)(#*) ?$/.exec(text.slice(Math.max(0, start - 9), start))?.[1];
  if (type === 'PERSON' || marks === undefined || !/^\r?(?:\n|$)/.test(text.slice(end, end + 2))) return 0;
  const word = text.slice(start, end);
  if (isPhrasalNoun(word)) return SURE;
  // Marked as a heading, even a rare word owes its capital to that.
  return isOrdinaryWord(word) || (marks !== '' && /^\p{Lu}\p{Ll}+$/u.test(word)) ? LIKELY : 0;
}

/** English coins these freely, as in `handover` and `writeup`, so the model knows few of them as everyday words. */
function isPhrasalNoun(word: string): boolean {
  const verb = /^([A-Za-z][a-z]{3,9})(?:over|out|off|up|down|back|through)s?$/.exec(word)?.[1];
  return !!verb && isOrdinaryWord(verb);
}

export function opensQuestionOrOrder(text: string, start: number, end: number): boolean {
  return OBJECT.test(text.slice(end, end + 6)) && /(?:^|[.!?\n"]) ?$/.test(text.slice(Math.max(0, start - 3), start));
}

/** The model gives a term the next word too, as in `hct stable`. */
function isTerm(words: string[], isListed: (word: string) => boolean): boolean {
  const isPlain = (word: string) => isListed(word) || (word === word.toLowerCase() && isOrdinaryWord(word));
  return isListed(words[0] ?? '') && words.every(isPlain);
}

function scoreNeeded(text: string, { type, start, end }: Finding): number {
  const value = text.slice(start, end);
  const isLower = /^\p{Ll}/u.test(value);
  // A key, a heading or a cell has no sentence around it for the model to go by.
  const isAlone = value.length === text.length;
  const words = wordsOf(value);
  if (isFiller(value) || isCaption(value) || isTerm(words, isDrug) || beginsEponym(text, start)) return Infinity;
  // `BP` is a firm too.
  if (IN_SPACELESS_SCRIPT.test(value) || isTerm(words, isShorthand)) return SURE;
  if (!splitIdentifier(value).every(isOrdinaryWord)) return isAlone && isLower ? LIKELY : 0;
  if (/\s/.test(value)) return isLower && /\d/.test(value) ? SURE : isAlone ? LIKELY : 0;
  if (isAlone || /^["']? ?[=:#]/.test(text.slice(end, end + 3))) return isLower ? Infinity : isAlone ? SURE : LIKELY;
  const isCode = /^\p{Ll}+[\p{Lu}\d_]/u.test(value) || text[start - 1] === '_' || text[end] === '_';
  if (isCode || (isLower && value.length < 3) || opensQuestionOrOrder(text, start, end)) return SURE;
  // Whoever uses capitals would give one to a place or a firm.
  return isLower && type !== 'PERSON' && /\p{Lu}/u.test(text.slice(Math.max(0, start - 100), start)) ? POSSIBLE : 0;
}

/** Whether a handle spells a person's name, as `@JuliaRoberts` and `@tom_okafor` do and `@dailynews` does not. */
export function spellsName(handle: string): boolean {
  const words = splitIdentifier(handle).join(' ');
  return tagNames(words, LIKELY).some(({ type }) => type === 'PERSON');
}
