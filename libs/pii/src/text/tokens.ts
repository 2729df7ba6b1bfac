import { CUES, hasRole, IMPERSONAL, SOMEONES_NUMBER, type Cue } from '../language/cues';
import { classOf, IDEOGRAPH, IN_WORD, isDigit, LINE_BREAK, SPACE, WORD_CHARACTER } from './characters';
import { Case, numberAt, Word, wordAt } from './words';

/** What stands between a token and the one before it. The model knows them by their order. */
export const enum Gap {
  None,
  Space,
  Wide,
  Line,
}

/** A word, a Chinese or Japanese character, or a symbol. A web link or an email address is one token. */
export interface Token {
  start: number;
  end: number;
  word: Word;
  gap: Gap;
  /** The phrase of a language's file that it is a part of. */
  cue: Cue | undefined;
}

const UNBRACKETED = String.raw`[^\s<>"\x60|()[\]\\\u3000-\u30ff\uff0c]`;
const bracketed = (inner: string) => String.raw`[([]${inner}{0,500}[)\]]`;
/** A link ends at a bracket that it did not open, as in Markdown's `[a](link),[b](link)`. */
export const LINK_PART = `(?:${UNBRACKETED}|${bracketed(`(?:${UNBRACKETED}|${bracketed(UNBRACKETED)})`)}|[([])`;
const LINK = new RegExp(`://${LINK_PART}{2,2000}`, 'y');
const MAIL_HOST = new RegExp(
  String.raw`@(?:(?:${WORD_CHARACTER}|[_-]){1,63}\.){1,8}\p{L}${WORD_CHARACTER}{1,23}`,
  'uy',
);
const PART_OF_NAME = /[ ._-](?:first|last|middle|given|family)$/i;
const MAX_WORD = 200;
const MAX_MAILBOX = 64;

export const LINK_WORD = new Word('http');
export const EMAIL_WORD = new Word('mailto');

/** The one pass over a text's characters, which all later stages share. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let gap = Gap.Line;
  for (let at = 0; at < text.length;) {
    const unit = text.charCodeAt(at);
    const kind = classOf(unit);
    if (kind === LINE_BREAK) gap = Gap.Line;
    else if (kind === SPACE && gap !== Gap.Line) gap = gap === Gap.None && unit === 0x20 ? Gap.Space : Gap.Wide;
    if (kind >= SPACE) {
      at++;
      continue;
    }
    const token = kind === IN_WORD ? readWord(text, at, gap) : readCharacter(text, at, gap, kind);
    if (unit !== 0x40 || !joinEmail(text, token, tokens)) tokens.push(token);
    at = token.end;
    gap = Gap.None;
  }
  markCues(text, tokens);
  return tokens;
}

function readWord(text: string, start: number, gap: Gap): Token {
  const limit = Math.min(text.length, start + MAX_WORD);
  let hash = 0;
  let digits = 0;
  let end = start;
  for (; end < limit; end++) {
    const unit = text.charCodeAt(end);
    if (classOf(unit) !== IN_WORD) break;
    if (isDigit(unit)) digits++;
    hash = Math.imul(hash ^ unit, 0x01000193);
  }
  const word = digits === end - start ? numberAt(text, start, end) : wordAt(text, start, end, hash);
  if (end < limit && text.charCodeAt(end) === 0x3a && /^https?$/i.test(word.text)) {
    LINK.lastIndex = end;
    if (LINK.test(text)) return { start, end: LINK.lastIndex, word: LINK_WORD, gap, cue: undefined };
  }
  return { start, end, word, gap, cue: undefined };
}

/** A ruled line such as `------` stands as one character, to spare the model. */
function readCharacter(text: string, start: number, gap: Gap, kind: number): Token {
  const point = text.codePointAt(start)!;
  let end = start + (point > 0xffff ? 2 : 1);
  const word = wordAt(text, start, end, Math.imul(point, 0x01000193));
  let run = end;
  while (kind !== IDEOGRAPH && run < text.length && text.charCodeAt(run) === point) run++;
  if (run - start > 3) end = run;
  return { start, end, word, gap, cue: undefined };
}

/** Makes one token of the mailbox before an at sign and the host after it. */
function joinEmail(text: string, sign: Token, tokens: Token[]): boolean {
  MAIL_HOST.lastIndex = sign.start;
  if (sign.gap !== Gap.None || !MAIL_HOST.test(text)) return false;
  let first = tokens.length;
  for (let index = tokens.length - 1; index >= 0; index--) {
    const { start, word, gap } = tokens[index]!;
    const fits = word.isSymbol ? "._%+'-".includes(word.text) : !word.isIdeograph && word !== EMAIL_WORD;
    if (!fits || sign.start - start > MAX_MAILBOX) break;
    if (!word.isSymbol) first = index;
    if (gap !== Gap.None) break;
  }
  if (first === tokens.length) return false;
  tokens.length = first + 1;
  tokens[first]!.word = EMAIL_WORD;
  tokens[first]!.end = sign.end = MAIL_HOST.lastIndex;
  return true;
}

function markCues(text: string, tokens: Token[]): void {
  for (let index = 0; index < tokens.length; index++) {
    const { word, start, end } = tokens[index]!;
    const next = tokens[index + 1];
    // Any capital may begin an abbreviation with dots.
    const isInitial = end - start === 1 && word.case === Case.Capitals && text.charCodeAt(end) === 0x2e;
    const mayOpen = isInitial || (word.opensPhrase && !!next && (next.word.continuesPhrase || next.word.isSymbol));
    const match = mayOpen ? CUES.index.matchAt(text, start) : undefined;
    let cue = match ? match.value : cueOfWord(word);
    if (!cue) continue;
    if (cue.label?.isWeak && followsThing(tokens, index)) cue = IMPERSONAL;
    tokens[index]!.cue = cue;
    while (match && index + 1 < tokens.length && tokens[index + 1]!.end <= match.end) tokens[++index]!.cue = cue;
  }
}

/** As in `file name` and `product_id`. */
function followsThing(tokens: Token[], index: number): boolean {
  if (index === 0 || tokens[index]!.gap > Gap.Space) return false;
  const before = tokens[index - 1]!;
  const isJoint = index > 1 && tokens[index]!.gap === Gap.None && '._-'.includes(before.word.text);
  return hasRole((isJoint ? tokens[index - 2]! : before).cue, 'things');
}

function cueOfWord(word: Word): Cue | undefined {
  if (word.cue === null) word.cue = CUES.index.get(word.text) ?? innerCue(word);
  return word.cue;
}

function innerCue({ text, case: kind }: Word): Cue | undefined {
  const isIdentifier = kind >= Case.Mixed && kind !== Case.Digits && text.length <= 40;
  const parts = isIdentifier ? splitIdentifier(text) : text;
  if (parts === text) return text.length > 5 ? CUES.ofCompound(text) : undefined;
  // A random string has many parts, of which one may spell a short label by chance.
  return /\d \D/.test(parts) ? undefined : cueOfHeading(parts);
}

/** `home Phone 2` for `homePhone2`, and `DB Password` for `DBPassword`. */
export const splitIdentifier = (text: string): string =>
  text.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\d)|(?<=\d)(?=\p{L})/gu, ' ');

/** What a heading or key says of its values, as in `billing Phone`, `SSN (last 4)` or `Name of applicant`. */
export function cueOfHeading(heading: string): Cue | undefined {
  const words = tokenize(heading.replace(/[([（].*/s, '')).filter(({ word, cue }) => cue ?? !word.isSymbol);
  // `Frequency in adult patients` holds no patient.
  if (hasRole(words[0]?.cue, 'impersonal') && hasRole(words[1]?.cue, 'among')) return IMPERSONAL;
  const whose = words.findIndex(({ cue }, index) => index > 0 && hasRole(cue, 'of'));
  let weak: Cue | undefined;
  let isNumbered = false;
  for (const { word, cue } of (whose < 0 ? words : words.slice(0, whose)).reverse()) {
    // `phone_status` holds no phone, but `status_phone` does.
    if (hasRole(cue, 'impersonal') && !cue?.label) return weak ?? IMPERSONAL;
    const label = cue?.label;
    // `city_id` holds no city.
    const isOverruled = isNumbered && !!label && ['organization', 'place', 'address'].includes(label.kind);
    if (isNumbered && (label?.kind === 'person' || label?.kind === 'username')) return SOMEONES_NUMBER;
    if (label?.kind === 'person' && PART_OF_NAME.test(heading)) return CUES.index.get('full name');
    if (label && !label.isWeak && !isOverruled) return cue;
    if (label && !isOverruled && (!weak || weak.label?.kind === 'number' || hasRole(weak, 'qualifiers'))) weak = cue;
    isNumbered ||= label?.kind === 'number' || label?.kind === 'code';
    if (!hasRole(cue, 'qualifiers') && word.case !== Case.Digits && !label) break;
  }
  return weak;
}

/** The first token that ends after an offset. */
export function tokenIndexAt(tokens: readonly Token[], offset: number): number {
  let low = 0;
  for (let high = tokens.length; low < high;) {
    const middle = (low + high) >> 1;
    if (tokens[middle]!.end <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
