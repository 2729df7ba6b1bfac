// Turns the model's guesses into findings: their type, their exact bounds, and whether the syntax allows them.
import { hasRole, type Label } from '../language/cues';
import { followsImpersonal, isNumberedThing } from '../labels/impersonal';
import { afterTitle, opensQuestionOrOrder } from '../labels/names';
import { isPlaceholder } from '../labels/placeholders';
import { KINDS } from '../model/kinds';
import { TAGGER, type Guess } from '../model/tagger';
import type { Finding } from '../scanner-types';
import { CURRENCIES, isUnit, looksCounted } from '../shapes/shape';
import { isInCode, isMadeOfWords } from '../structure/code';
import { countDigits, wordSet } from '../text/characters';
import { EMAIL_WORD, Gap, LINK_WORD, type Token } from '../text/tokens';
import { Case } from '../text/words';

/** The types that are made of words. */
export const NAME_TYPES = wordSet('PERSON ORGANIZATION LOCATION STREET_ADDRESS');
/** What a guess needs under a label that speaks against it, or as a heading. */
export const PLAIN = 0.9;
const CERTAIN = 0.98;
const UNSPACED = 0.12;
const ALSO_A_NAME = 0.2;
const EVERYDAY = 0.3;
const LIKELY = 0.4;
const NEVER = Infinity;
/** A kind that the policy keeps gives way to a person's that has this much of the chance. */
const MAY_WELL_BE = 0.15;
const PLACE = KINDS.indexOf('LOCATION');
const PERSONAL = [KINDS.indexOf('PERSON'), KINDS.indexOf('USERNAME')];
/** So many tokens back, a label still says what kind of number or secret a value is. */
const LABEL_REACH = 14;
const KINDS_OF_LABEL: Partial<Record<string, ReadonlySet<string>>> = {
  ID_NUMBER: wordSet('code card account pin expiry phone postcode number'),
  PASSWORD: wordSet('password secret pin'),
  DATE_TIME: wordSet('date expiry'),
  PHONE_NUMBER: wordSet('phone code card account'),
  POSTAL_CODE: wordSet('postcode'),
  USERNAME: wordSet('username'),
};
const IS_PROPORTION = /^\d+\/(?!19|20)\d{3,}$/;
const JOINING_SYMBOLS: Partial<Record<string, string>> = { PASSWORD: '!#$%&*+-.?@^_~', USERNAME: '_-' };

/** @param isCell Whether the text is one value under a heading. */
export function findingOf(
  text: string,
  tokens: readonly Token[],
  guess: Guess,
  isRedacted: (type: string) => boolean,
  isCell: boolean,
): Finding | undefined {
  const house = houseNumberOf(tokens, guess);
  const kind = house ? 'STREET_ADDRESS' : kindOf(guess, isRedacted);
  const first = kind === 'PERSON' ? afterTitle(tokens, beforeHyphen(tokens, guess.first), guess.last) : guess.first;
  const symbols = JOINING_SYMBOLS[kind];
  const last = symbols
    ? endOfWord(tokens, guess.last, symbols)
    : endOfNumber(tokens, house ?? beforeNextSentence(tokens, guess));
  if (first > last || tokens[first]!.word === EMAIL_WORD || tokens[first]!.word === LINK_WORD) return undefined;
  // In a script that it has not learned, the model's guess is chance.
  if (tokens[first]!.word.isUnreadable && tokens[last]!.word.isUnreadable) return undefined;
  // Under `login`, a word that looks like a password is a user's name.
  const label =
    labelBefore(tokens, first, kind) ??
    (isCell && kind === 'PASSWORD' ? labelBefore(tokens, first, 'USERNAME') : undefined);
  const finding = {
    type: label?.type ?? kind,
    start: tokens[first]!.start,
    end: tokens[withClosingQuote(tokens, first, last)]!.end,
    score: guess.score,
    reason: 'model',
  };
  const value = text.slice(finding.start, finding.end);
  if (!fitsKind(kind, value) && !(kind === 'STREET_ADDRESS' && followsStreetWord(tokens, first))) return undefined;
  const doubt = NAME_TYPES.has(kind)
    ? doubtOfName(tokens, first, last, kind)
    : doubtOfCode(tokens, first, last, kind, value, label, isCell);
  if (guess.score < doubt || (guess.score < PLAIN && isPlaceholder(value))) return undefined;
  const mayBeVerb = first === last && guess.score < PLAIN && opensQuestionOrOrder(text, finding);
  if (mayBeVerb && TAGGER.isOrdinary(value)) return undefined;
  // A cell or a file's name has no sentence for the model to go by.
  const isAlone = first === last && last === tokens.length - 1 && (isCell || first === 0) && NAME_TYPES.has(kind);
  if (isAlone && guess.score < EVERYDAY && TAGGER.isOrdinary(value)) return undefined;
  if (isAlone && tokens[first]!.word.case !== Case.Caseless && !TAGGER.isName(value)) {
    if (TAGGER.isOrdinary(value)) return undefined;
    if (tokens[first]!.word.case === Case.Lower) finding.score = Math.min(finding.score, LIKELY);
  }
  // Code stays code, unless a word in it is plainly someone's.
  const mayBeCode = isIdentifier(tokens, first, last) && !isPlainlySomeones(kind, value, guess.score);
  return mayBeCode && isInCode(text, finding) ? undefined : finding;
}

/** As `tulip77` is, or the `mgarcia` of `CREATE ROLE mgarcia`. */
function isPlainlySomeones(kind: string, value: string, score: number): boolean {
  if (/\d/.test(value)) return score >= PLAIN;
  return kind === 'USERNAME' && score >= CERTAIN && /^\p{Ll}+$/u.test(value) && !isMadeOfWords(value);
}

/** The model may begin at the second half of `Hyun-woo`. */
function beforeHyphen(tokens: readonly Token[], first: number): number {
  const isJoined =
    tokens[first]?.gap === Gap.None && tokens[first - 1]?.word.text === '-' && tokens[first - 1]!.gap === Gap.None;
  const half = isJoined ? tokens[first - 2]?.word : undefined;
  return half?.case === Case.Capitalised && !TAGGER.isOrdinary(half.text) ? first - 2 : first;
}

/** The least score at which a name counts. An everyday word is far more often just that. */
function doubtOfName(tokens: readonly Token[], first: number, last: number, kind: string): number {
  if (isNumberedThing(tokens, first, last) || isDottedLetters(tokens, first, last)) return NEVER;
  if (namesDisease(tokens, first, last)) return NEVER;
  if (hasRole(tokens[first - 1]?.cue, 'titles') && tokens[first]!.word.case === Case.Capitalised) return 0;
  const { text, case: spelling } = tokens[last]!.word;
  // `mGarcia` and `JohnSmith` are names, and `n.peerEpoch` and `LoadBalancer` are not.
  if (spelling === Case.Mixed && /^\p{Ll}{3}/u.test(text) && isInIdentifier(tokens, last, last)) return NEVER;
  const isCamelCase = first === last && spelling === Case.Mixed && kind === 'PERSON' && isMadeOfWords(text);
  if (isCamelCase || followsImpersonal(tokens, first) || (kind !== 'PERSON' && isInIdentifier(tokens, first, last)))
    return PLAIN;
  // As `the Licensor` is.
  if (kind === 'PERSON' && first === last && /^[Tt]he$/.test(tokens[first - 1]?.word.text ?? '')) return EVERYDAY;
  const isHeading = tokens[first - 1]?.word.text === '#' && (tokens[last + 1]?.gap ?? Gap.Line) === Gap.Line;
  if (isHeading && kind !== 'PERSON') return LIKELY;
  for (let at = first; at <= last; at++) {
    const { word } = tokens[at]!;
    if (word.isIdeograph) return UNSPACED;
    const isAbbreviation = word.text.length < (word.case === Case.Capitals ? 5 : 3);
    if (!word.isSymbol && !word.hasDigit && !isAbbreviation && !isMadeOfWords(word.text)) return 0;
  }
  return kind === 'PERSON' && spelling === Case.Capitalised && TAGGER.isName(text) ? ALSO_A_NAME : EVERYDAY;
}

/** The same for a number, a user name or a password. Most that no label announces are counts, sizes and codes. */
function doubtOfCode(
  tokens: readonly Token[],
  first: number,
  last: number,
  kind: string,
  value: string,
  label: Label | undefined,
  isCell: boolean,
): number {
  const isCounted = looksCounted(value);
  const next = tokens[last + 1];
  if (followsImpersonal(tokens, first) || (kind !== 'AGE' && isCounted && isUnit(next) && next!.gap < Gap.Wide))
    return NEVER;
  if (isCounted && CURRENCIES.includes(tokens[first - 1]?.word.text ?? ' ')) return NEVER;
  if (kind === 'AGE' || kind === 'DATE_TIME') return LIKELY;
  if (kind === 'ID_NUMBER' && isNumberedThing(tokens, first, last)) return NEVER;
  if (isInIdentifier(tokens, first, last) && kind !== 'ID_NUMBER')
    return label && !(tokens[first]!.word.case === Case.Mixed && isMadeOfWords(value)) ? PLAIN : NEVER;
  if (label) return isCounted && label.kind === 'secret' ? NEVER : 0;
  if (isCounted) return isCell ? NEVER : 0.8;
  if (kind === 'ID_NUMBER' || value.includes(' ') || !isMadeOfWords(value)) return LIKELY;
  return kind === 'USERNAME' ? PLAIN : NEVER;
}

/** As a piece of `org.example.Server`, `send_batch` or `close()` is. */
function isInIdentifier(tokens: readonly Token[], first: number, last: number): boolean {
  const joins = (symbol: number, word: number) =>
    '._$'.includes(tokens[symbol]?.word.text ?? ' ') &&
    tokens[Math.max(symbol, word)]?.gap === Gap.None &&
    tokens[word]?.word.isSymbol === false;
  const isCalled =
    tokens[last + 1]?.word.text === '(' && tokens[last + 1]!.gap === Gap.None && !tokens[last]!.word.isIdeograph;
  return (
    isCalled ||
    (tokens[first]!.gap === Gap.None && joins(first - 1, first - 2)) ||
    (tokens[last + 1]?.gap === Gap.None && joins(last + 1, last + 2))
  );
}

/** As `e.g` is. Initials have capitals. */
const isDottedLetters = (tokens: readonly Token[], first: number, last: number) =>
  tokens
    .slice(first, last + 1)
    .every(({ word }) => word.text === '.' || (word.case === Case.Lower && word.text.length === 1));

/** A place such as `Lindenstraße` is an address once a number follows it. */
function houseNumberOf(tokens: readonly Token[], { last, shares }: Guess): number | undefined {
  const number = tokens[last]!.word.hasDigit ? last : last + 1;
  const street = tokens[number - 1];
  const isHouse = tokens[number]?.gap === Gap.Space && /^\d{1,3}[a-z]?$/i.test(tokens[number].word.text);
  const isStreet = hasRole(street?.cue, 'streets') && street!.word.text.length > 7 && shares[PLACE]! > 0.5;
  return isHouse && isStreet && !isUnit(tokens[number + 1]) ? number : undefined;
}

/** As in `maladie de Crohn`. A given name there is more likely the patient's. */
function namesDisease(tokens: readonly Token[], first: number, last: number): boolean {
  const before = tokens[first - 1];
  const isAfterWord = hasRole(before?.cue, 'diseases') && tokens[last]!.gap === Gap.Space;
  const isOneName = first === last || (first + 1 === last && tokens[first]!.cue === before?.cue);
  return isAfterWord && isOneName && TAGGER.isEponym(tokens[last]!.word.text);
}

/** As a flat's number does. */
const followsStreetWord = (tokens: readonly Token[], first: number) =>
  tokens
    .slice(Math.max(0, first - 2), first)
    .some(({ cue }) => hasRole(cue, 'streets') || cue?.label?.kind === 'address');

function kindOf({ shares }: Guess, isRedacted: (type: string) => boolean): string {
  let best = 0;
  for (let kind = 1; kind < shares.length; kind++) if (shares[kind]! > shares[best]!) best = kind;
  if (isRedacted(KINDS[best]!)) return KINDS[best]!;
  return KINDS[PERSONAL.find((kind) => shares[kind]! >= MAY_WELL_BE && isRedacted(KINDS[kind]!)) ?? best]!;
}

/** The model may stop at a symbol inside a value. */
function endOfWord(tokens: readonly Token[], guessed: number, symbols: string): number {
  const joins = ({ word, gap }: Token) =>
    gap === Gap.None && (word.isSymbol ? symbols.includes(word.text) : !word.isIdeograph);
  let last = guessed;
  while (last < guessed + 16 && tokens[last + 1] && joins(tokens[last + 1]!)) last++;
  while (last > guessed && '.?-_'.includes(tokens[last]!.word.text)) last--;
  return last;
}

/** An address may run on into the everyday word that opens the sentence below it. */
function beforeNextSentence(tokens: readonly Token[], { first, last }: Guess): number {
  const [{ word, gap }, next] = [tokens[last]!, tokens[last + 1]];
  const opensSentence = gap === Gap.Line && next?.gap === Gap.Space && next.word.case === Case.Lower;
  const isLeftOut = opensSentence && last > first + 2 && TAGGER.isOrdinary(word.text);
  return isLeftOut && !tokens[last - 1]!.word.isSymbol ? last - 1 : last;
}

/** `ООО «Ромашка»` is replaced with both its quotes. */
function withClosingQuote(tokens: readonly Token[], first: number, last: number): number {
  const closes = tokens[last + 1]?.word.text === '»' && tokens.slice(first, last).some(({ word }) => word.text === '«');
  return closes ? last + 1 : last;
}

/** The model may stop between the groups of a number, as in the postcode `150-0002`. */
function endOfNumber(tokens: readonly Token[], last: number): number {
  const [hyphen, group] = [tokens[last + 1], tokens[last + 2]];
  const isJoined = hyphen?.word.text === '-' && hyphen.gap === Gap.None && group?.gap === Gap.None;
  return isJoined && tokens[last]!.word.case === Case.Digits && group.word.case === Case.Digits ? last + 2 : last;
}

function fitsKind(kind: string, value: string): boolean {
  if (NAME_TYPES.has(kind)) return /\p{L}/u.test(value) && (value.length > 1 || /\p{sc=Han}/u.test(value));
  if (kind === 'AGE') return true;
  if (kind === 'DATE_TIME') return !IS_PROPORTION.test(value) && /\d/.test(value) && /\d\D|\D\d|\d{6}/.test(value);
  // A number may be dictated in words.
  return (
    value.length > 2 && (kind === 'PASSWORD' || kind === 'USERNAME' || countDigits(value) > 1 || /[ -]/.test(value))
  );
}

function labelBefore(tokens: readonly Token[], first: number, kind: string): Label | undefined {
  const kinds = KINDS_OF_LABEL[kind];
  for (let at = first - 1; kinds && at >= Math.max(0, first - LABEL_REACH); at--) {
    const label = tokens[at]!.cue?.label;
    if (label && kinds.has(label.kind) && (!label.isWeak || first - at < 6)) return label;
    if (tokens[at]!.word.case === Case.Digits && tokens[at]!.word.text.length > 3) break;
  }
  return undefined;
}

/** Whether it could be a keyword or a variable: a word or two. */
function isIdentifier(tokens: readonly Token[], first: number, last: number): boolean {
  if (tokens[first]!.word.case === Case.Digits) return false;
  for (let at = first + 1; at <= last; at++) if (tokens[at]!.gap !== Gap.None && last - first > 2) return false;
  return true;
}
