import { isOrdinaryWord } from '../model/tagger';
import { isFiller } from '../no-names';
import type { Span } from '../overlaps';
import type { Finding } from '../scanner-types';
import type { PhraseMatch } from '../text/phrase-index';
import { countDigits, wordSet } from '../text/tokens';
import { firstName, nameIn, withoutNextLabel } from './field-names';
import { isAboutThing, LABEL_INDEX, scoreAfter, type Label } from './labels';
import { anyOf, isQuantity, regex } from './pattern-rule';
import { isPlaceholder, VALUE_SHAPES, type Introduction, type ValueShape } from './values';

const NUMBER_WORD = anyOf('numbers? num no nr nbr id code nummer numéro número');
/** The dots that lead the eye across a form. Three may be a pause in a sentence. */
const LEADER = '(?: ?[.·…]){4,120}';
/** Whose the value is, as in `Name of child:`. */
const HOLDER = anyOf(`child applicant patient parent guardian spouse employee student member insured claimant deceased
  witness tenant (?:account.|card.?|policy.?)?holder`);
/** The label again in another language, as passports have it. */
const TRANSLATION = String.raw`(?<translation> / [^\d\n\t:]{2,40})`;
/** A value may stand a paragraph below its label, if it is a short line with a digit. */
const BLANK_LINE = String.raw` {0,20}\n(?=.{0,39}\d)(?=.{1,40}(?:\n|$))`;
/** Between a label and its value: `no.: `, ` (home) = "`, `'s number is now `. */
const LEAD = regex(
  'iy',
)`(?<marker>(?:[ ._-]{0,2}(?:${NUMBER_WORD}\b\.?|#)){1,2})?(?:[ _]?[1-9](?=:))?(?:\.? ?\((?:last \d)?[^()\d\n]{0,24}\))?
  (?:(?: of (?:the )?${HOLDER}|${TRANSLATION})(?=:))?
  (?:[.)"'*\]\\]{0,3}[ \t]{0,80}(?<field>${LEADER}(?: ?:)?|=>|:=|[:=](?!=)|\t|(?<=<[\w:]{1,40})>)(?:[*_]{1,2}(?=\s))?|
  (?<verb>(?: (?:for|of|on) [\w' ]{1,24}?)?(?: (?:is|was|are|ist|est|es|è|reads|changed to|set to|reset to|end(?:s|ing) (?:in|with))|'s|[是为は])(?: now)?(?![a-z]):?)|
  (?<preposition> (?:on|at|in|of|am|le|el|il|em)(?: the)?\b)|[.,?]| -|)
  (?:(?: ?[.·…]){2,120}|-{2,120}(?= ))?[ \t_]{0,120}(?<newLine>\n(?:${BLANK_LINE})? {0,20}(?:[*•-] )?)?(?:\[ ?)?\\?["'\x60(#]?`;
/** A few words of the same sentence, or of the answer to a question. */
const DISTANT_LEAD = regex(
  'y',
)`(?:[^\d\n.;!]{0,48}|[^\d\n.;!]{0,30}[?.]\s{1,3}[^\d\n.;!]{0,24})[ (#"](?=[A-Z+(]{0,5}-?\d)`;

/** Finds the values that follow labels in running text and forms. */
export function findLabelled(text: string): { values: Finding[]; labels: Span[] } {
  const values: Finding[] = [];
  const labels: Span[] = [];
  const matches = LABEL_INDEX.find(text);
  let covered = 0;
  matches.forEach((match, index) => {
    if (match.start < covered) return;
    const finding = valueAfter(text, match, matches[index + 1]?.start ?? text.length);
    if (!finding) return;
    for (const value of listFrom(text, finding, match.value)) values.push(value);
    // `Nino` and `Swift` are labels and names.
    if (!/^\p{Lu}\p{Ll}{1,8} $/u.test(text.slice(match.start, match.end + 1))) labels.push(match);
    covered = values.at(-1)!.end;
  });
  return { values, labels };
}

function valueAfter(
  text: string,
  { start, end, value: label }: PhraseMatch<Label>,
  nextLabel: number,
): Finding | undefined {
  const shape: ValueShape = VALUE_SHAPES[label.kind];
  LEAD.lastIndex = end;
  const { marker, translation, field: sign, verb, preposition, newLine } = LEAD.exec(text)?.groups ?? {};
  const at = Math.max(end, LEAD.lastIndex);
  if (translation && isSureLabel(translation, label)) return undefined;
  const field = sign ?? (verb || preposition ? undefined : gapInForm(text, start, at));
  if (shape.needsField && !field) {
    // `Patient #12345`: a person's number.
    const isNumbered = marker && label.type === 'PERSON';
    return isNumbered ? valueAt(text, at, NUMBERED, { isWeak: true, isField: false, isMarked: true }) : undefined;
  }
  // The end of a variable's name, as in `$DB_PASSWORD`.
  if (!field && /\$\w*$/.test(text.slice(Math.max(0, start - 20), start))) return undefined;
  if (text.charAt(start) === '#' && /^\d*[a-z]/.test(text.slice(end, end + 9))) return undefined;
  if (label.isWeak && isAboutThing(text.slice(Math.max(0, start - 20), start), label)) return undefined;

  if (preposition && label.isWeak && !['age', 'phone'].includes(label.kind)) return undefined;

  const how = {
    isWeak: label.isWeak,
    isField: !!field,
    isMarked: !!(field ?? marker ?? verb) || label.kind === 'number',
  };
  // Under a label, on a line of its own, there may as well be the next label.
  if (newLine && (/^[^\n\d]{0,40}:/.test(text.slice(at, at + 42)) || at === nextLabel || (!field && label.isWeak)))
    return undefined;
  const isGlued = at === end && /\w\w/.test(text.slice(at - 1, at + 1));
  if (isGlued && (label.isWeak || !/^\d{3}/.test(text.slice(at, at + 3)))) return undefined;
  const near = valueAt(text, at, marker && shape.needsField ? NUMBERED : label, how);
  if (near && label.kind === 'password' && !label.isWeak && field === ':') return wholePassphrase(text, start, near);
  if (near || label.isWeak || !shape.mayBeDistant) return near;

  DISTANT_LEAD.lastIndex = end;
  if (!DISTANT_LEAD.test(text)) return undefined;
  const distant = valueAt(text, DISTANT_LEAD.lastIndex, label, { isWeak: true, isField: false, isMarked: false });
  const isLong = distant && (label.kind === 'date' || countDigits(text.slice(distant.start, distant.end)) >= 6);
  return isLong && !isSureLabel(text.slice(nextLabel, distant.start), label) ? distant : undefined;
}

/** A wide gap or a ruled blank. After a full stop or a comma, two spaces are a typist's. */
const GAP = /(?:[^.,?\s] {2,}| {3,}|__ ?)$/;
/** A label begins its line or column, but for an item's number and two words such as `Applicant's`. */
const BEGINS_COLUMN = /(?:^|\n| {2}|__ ?)(?:\d\d?[.)] )?(?:[A-Za-z']{1,15} ){0,2}$/;
const CELL_AND_NEXT = /([^\s_]{1,60}(?:[ _][^\s_]{1,40}){0,4})(?<![.!?,:])[ _]{0,120}(?:\n|$|(?<=[ _]{2})(?=\S))/y;

/** The gap that stands for a colon in a form. In a row of headings, what follows a label is no value. */
function gapInForm(text: string, labelStart: number, at: number): string | undefined {
  const gap = GAP.exec(text.slice(Math.max(0, at - 4), at))?.[0];
  if (!gap || !BEGINS_COLUMN.test(text.slice(Math.max(0, labelStart - 40), labelStart))) return undefined;
  CELL_AND_NEXT.lastIndex = at;
  const [all, cell = ''] = CELL_AND_NEXT.exec(text) ?? [];
  if (!all || isFiller(cell) || beginsWithLabel(cell)) return undefined;
  const rest = text.slice(at + all.length, at + all.length + 40);
  return all.endsWith('\n') || !rest || gap.includes('_') || beginsWithLabel(rest) ? gap : undefined;
}

const beginsWithLabel = (text: string) => {
  const [first] = LABEL_INDEX.find(text);
  return first?.start === 0 && /^(?:[ .:]|$)/.test(text.slice(first.end));
};

/** Further words, up to punctuation, a wide gap or the next field. */
const MORE_WORDS = /(?: (?![(#|-]|\S{1,30}[:=])\S{1,40}?(?=[.,;]?(?:\s|$))){1,12}/y;

/** On a line of its own, a password that begins with a plain word may go on. */
function wholePassphrase(text: string, labelStart: number, first: Finding): Finding {
  const beginsLine = /(?:^|\n)[\w #*>-]{0,24}$/.test(text.slice(Math.max(0, labelStart - 25), labelStart));
  if (!beginsLine || !/^\p{L}\p{Ll}*$/u.test(text.slice(first.start, first.end))) return first;
  MORE_WORDS.lastIndex = first.end;
  return MORE_WORDS.test(text) ? { ...first, end: MORE_WORDS.lastIndex } : first;
}

const LISTED_KINDS = wordSet('code national account number phone date pin postcode age');
const LIST_SEPARATOR = / ?(?:,? ?(?:and|or) |[,;/&]|(?=\r?\n))\s{0,20}(?:[*•-] )?/y;

/** A label's value, and those like it that follow in a list. */
export function listFrom(text: string, first: Finding, label: Label): Finding[] {
  const list = [first];
  if (!LISTED_KINDS.has(label.kind)) return list;
  const model = text.slice(first.start, first.end);
  for (;;) {
    LIST_SEPARATOR.lastIndex = list.at(-1)!.end;
    const separator = LIST_SEPARATOR.exec(text)?.[0];
    // A small number on the next line is more likely an item's than an age.
    if (!separator || (model.length < 4 && separator.includes('\n'))) return list;
    const next = valueAt(text, LIST_SEPARATOR.lastIndex, label, { isWeak: false, isField: true, isMarked: true });
    if (!next) return list;
    const value = text.slice(next.start, next.end);
    if (!isAlike(model, value) || isSureLabel(value, label) || isQuantity(value, text.slice(next.end, next.end + 16)))
      return list;
    list.push({ ...next, score: first.score });
  }
}

const outlineOf = (value: string) => value.replace(/[A-Za-z]+/g, 'a').replace(/\d+/g, '0');

/** Of one form and about one length, or equally long numbers that are grouped differently. */
function isAlike(a: string, b: string): boolean {
  if (outlineOf(a) === outlineOf(b)) return Math.abs(a.length - b.length) <= Math.ceil(a.length / 4);
  return countDigits(a) >= 9 && countDigits(a) === countDigits(b);
}

const NUMBERED: Label = { type: 'ID_NUMBER', kind: 'code', isWeak: true };

const isSureLabel = (between: string, label: Label) =>
  LABEL_INDEX.find(between).some(({ value }) => value.type !== label.type && !value.isWeak && value.kind !== 'name');

/** The value that begins at `start`, if it is of the kind that the label announces. */
export function valueAt(text: string, start: number, label: Label, how: Introduction): Finding | undefined {
  const shape: ValueShape = VALUE_SHAPES[label.kind];
  shape.pattern.lastIndex = start;
  let value = shape.pattern.exec(text)?.[0];
  if (!value) return undefined;
  const after = text.slice(start + value.length, start + value.length + 16);
  if (shape.needsField && /^ ?[:=#]/.test(after)) value = withoutNextLabel(value);
  if (!value || isPlaceholder(value)) return undefined;
  if (label.kind === 'name')
    return /^(?:[@\d]|_(?!_))/.test(after) ? undefined : nameIn(firstName(value, label, after), start, label);
  if (label.kind === 'address') value = value.replace(/(?<=\p{Ll}{4}|\d)\. .*/u, '');
  if ((how.isWeak || !how.isMarked) && label.kind !== 'age' && isQuantity(value, after)) return undefined;
  if (shape.accept?.(value, how) === false && !isWordCredential(value, label, how, after)) return undefined;
  return { type: label.type, start, end: start + value.length, score: scoreAfter(how) };
}

const STATES =
  wordSet(`wrong incorrect correct invalid valid expired required weak strong secure safe missing empty blank
  locked changed reset working broken fine ok okay not too taken available unavailable different same long short case disabled here there`);

/** `My password is sunshine.` has no digit to give it away, and neither has `user: jsmith`. */
function isWordCredential(value: string, label: Label, how: Introduction, after: string): boolean {
  if (!['password', 'username'].includes(label.kind) || !how.isMarked || STATES.has(value.toLowerCase())) return false;
  if (label.isWeak) return how.isField && !isOrdinaryWord(value);
  return !isOrdinaryWord(value) || (!/(?:ed|ing|ly)$/.test(value) && /^(?:[.,;!"'\n]|$| and\b)/.test(after));
}
