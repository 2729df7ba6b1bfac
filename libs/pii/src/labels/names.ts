import { hasRole } from '../language/cues';
import type { Finding, Span } from '../scanner-types';
import { wordSet } from '../text/characters';
import { Gap, tokenIndexAt, type Token } from '../text/tokens';
import { Case } from '../text/words';
import { isPlaceholder } from './placeholders';

/** The lower-case words of names. */
export const PARTICLES = wordSet(
  'van von der den de del della di da das do dos du la le ter ten te bin ibn al el y e of and',
);

/** The first token of a name that may begin with a title. */
export function afterTitle(tokens: readonly Token[], first: number, last: number): number {
  while (first <= last && (tokens[first]!.word.isSymbol || isTitle(tokens, first, last))) first++;
  return first;
}

/** A title alone may be a name, as `Don` is. */
const isTitle = (tokens: readonly Token[], index: number, last: number) =>
  hasRole(tokens[index]!.cue, 'titles') &&
  !tokens[index]!.word.isIdeograph &&
  (index < last || tokens[index + 1]?.word.case === Case.Capitalised
    ? tokens[index]!.word.text !== 'Don'
    : /^(?:m[rs]s?|dr|sir|madam)$/i.test(tokens[index]!.word.text));

/** Cuts the words after a sure label down to the name or address that they begin with. */
export function nameIn(text: string, tokens: readonly Token[], words: Finding): Finding | undefined {
  let first = tokenIndexAt(tokens, words.start);
  let last = tokenIndexAt(tokens, words.end) - 1;
  if (last < first || /^(?:[@\d]|_(?!_))/.test(text.slice(words.end, words.end + 2))) return undefined;
  if (/^ ?[:=#]/.test(text.slice(words.end, words.end + 2))) last = beforeNextLabel(tokens, first, last);
  if (words.type === 'PERSON') first = afterTitle(tokens, first, last);
  last =
    words.type === 'STREET_ADDRESS' ? endOfSentence(tokens, first, last) : endOfName(tokens, first, last, words.type);
  while (last >= first && (tokens[last]!.word.isSymbol || PARTICLES.has(tokens[last]!.word.text))) last--;
  if (last < first) return undefined;
  const name = { ...words, start: tokens[first]!.start, end: tokens[last]!.end };
  return isPlaceholder(text.slice(name.start, name.end)) ? undefined : name;
}

/** In `Name: Ana Ruiz Phone: …` the last words are the next field's label. */
function beforeNextLabel(tokens: readonly Token[], first: number, last: number): number {
  let cut = last;
  while (
    cut > first &&
    (tokens[cut]!.gap === Gap.None || (cut > first + 1 && tokens[cut - 1]!.cue?.label && tokens[cut]!.cue?.label))
  )
    cut--;
  return cut - 1;
}

function endOfSentence(tokens: readonly Token[], first: number, last: number): number {
  for (let at = first + 1; at < last; at++) {
    const { word, cue } = tokens[at - 1]!;
    const isAbbreviation = word.text.length < 4 && !word.hasDigit;
    if (tokens[at]!.word.text === '.' && tokens[at + 1]!.gap && !isAbbreviation && !hasRole(cue, 'streets'))
      return at - 1;
  }
  return last;
}

/** A name ends with its sentence or its capitals. Only `Family, Given` has a comma in it. */
function endOfName(tokens: readonly Token[], first: number, words: number, type: string): number {
  const last = endOfSentence(tokens, first, words);
  const isLowerCase = tokens[first]?.word.case === Case.Lower && !PARTICLES.has(tokens[first].word.text);
  for (let at = first + 1; at <= last; at++) {
    const { word, gap, cue } = tokens[at]!;
    if (word.text === ',' && (type !== 'PERSON' || at > first + 1)) return at - 1;
    // Without capitals, only the model can tell where a long run of words stops being a name.
    if (isLowerCase ? at - first > 2 : gap && word.case === Case.Lower && !PARTICLES.has(word.text))
      return isLowerCase ? first - 1 : at - 1;
    if (word.isIdeograph && at - first > 1 && (hasRole(cue, 'titles') || cue?.label)) return at - 1;
    if (gap && cue?.label && !cue.label.isWeak && tokens[at + 1]?.cue === cue) return at - 1;
  }
  return last;
}

/** What follows `Will`, `May` or `Chase` when they open a question or an order. */
const OBJECT = /^ (?:you|I|we|they|it|the|this|that|me|us|them|your|my|all)\b/;

export const opensQuestionOrOrder = (text: string, { start, end }: Span): boolean =>
  OBJECT.test(text.slice(end, end + 6)) && /(?:^|[.!?\n"]) ?$/.test(text.slice(Math.max(0, start - 3), start));
