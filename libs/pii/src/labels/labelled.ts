import { hasRole, type Label } from '../language/cues';
import type { Finding, Span } from '../scanner-types';
import { isUnit, looksCounted } from '../shapes/shape';
import { isExpression } from '../structure/code';
import { countDigits, wordSet } from '../text/characters';
import { Gap, tokenIndexAt, type Token } from '../text/tokens';
import { Case } from '../text/words';
import { labelOfCell } from './headings';
import { distantLeadAt, leadAt, type Lead } from './leads';
import { nameIn } from './names';
import { scoreAfter, VALUE_SHAPES, valueAt, type Introduction } from './values';

const WORDED_KINDS = wordSet('person organization place address');
const LISTED_KINDS = wordSet('code card account number phone date pin postcode age');
const NUMBERED: Label = { type: 'ID_NUMBER', kind: 'code', isWeak: true };
const LOGIN: Label = { type: 'USERNAME', kind: 'username', isWeak: false };
const IN_LIST: Introduction = { isWeak: false, isField: true, isMarked: true };
const DISTANT: Introduction = { isWeak: true, isField: false, isMarked: false };

export interface Labelled {
  values: Finding[];
  /** The labels that led to a value, which are therefore not names. */
  labels: Span[];
}

/** Finds the values that follow labels in running text and forms. */
export function findLabelled(text: string, tokens: readonly Token[]): Labelled {
  const found: Labelled = { values: [], labels: [] };
  let covered = 0;
  for (let first = 0; first < tokens.length; first++) {
    const { cue, start } = tokens[first]!;
    if (!cue?.label || start < covered) continue;
    let last = first;
    while (tokens[last + 1]?.cue === cue && tokens[last + 1]!.gap < Gap.Wide) last++;
    const named = endOfIdentifier(tokens, last);
    const reader = new LabelReader(text, tokens, first, named ?? last, cue.label);
    const value = named === undefined ? undefined : reader.value();
    if (cue.label.kind === 'pin') found.values.push(...codeBefore(tokens, first, cue.label));
    first = last;
    if (!value) continue;
    for (const each of reader.listFrom(value)) found.values.push(each);
    // `Nino` and `Swift` are labels and names.
    if (!/^\p{Lu}\p{Ll}{1,8} $/u.test(text.slice(start, tokens[last]!.end + 1)))
      found.labels.push({ start, end: Math.min(tokens[last]!.end, value.start) });
    covered = found.values.at(-1)!.end;
  }
  return found;
}

/** A text message gives the code first, as in `771204 is your Acme verification code`. */
function codeBefore(tokens: readonly Token[], label: number, { type }: Label): Finding[] {
  for (let at = label - 2; at >= Math.max(0, label - 5); at--) {
    const { word, start, end } = tokens[at]!;
    const isCode = word.case === Case.Digits && end - start >= 4 && hasRole(tokens[at + 1]!.cue, 'is');
    if (isCode) return [{ type, start, end, score: 0.85, reason: 'label' }];
  }
  return [];
}

/** `PASSWORD_HASH` still names a password, and `PASSWORD_MIN_LENGTH` does not. */
function endOfIdentifier(tokens: readonly Token[], label: number): number | undefined {
  let last = label;
  while (
    tokens[last + 1]?.word.text === '_' &&
    tokens[last + 2]?.gap === Gap.None &&
    tokens[last + 1]!.end - tokens[last]!.end === 1
  ) {
    const { word, cue } = tokens[last + 2]!;
    // A number, or a word for one, is left to be read as the value or its lead.
    if (word.hasDigit || word.isSymbol || cue?.label) return last;
    if (!hasRole(cue, 'qualifiers')) return undefined;
    last += 2;
  }
  return last;
}

/** Reads what follows one label. */
class LabelReader {
  private readonly start: number;
  private readonly end: number;

  constructor(
    private readonly text: string,
    private readonly tokens: readonly Token[],
    first: number,
    private readonly last: number,
    private readonly label: Label,
  ) {
    this.start = tokens[first]!.start;
    const { word, start, end } = tokens[last]!;
    // A number may be glued to its label, as in `SSN219099999`.
    const digits = word.hasDigit && !label.isWeak ? word.text.search(/(?<=^\p{L}+)\d{3}/u) : -1;
    this.end = digits > 0 ? start + digits : end;
  }

  value(): Finding | undefined {
    const { text, label } = this;
    const lead = leadAt(text, this.start, this.end);
    // `Patient #12345` and `customer_id=12345` give a person's number.
    if (lead.hasNumberWord && ['person', 'username'].includes(label.kind)) {
      return this.finding(lead.end, NUMBERED, { isWeak: true, isField: !!lead.sign, isMarked: true });
    }
    // `sin` and `nie` are words too.
    const isWord = !lead.sign && label.kind === 'code' && /^[A-Za-z][a-z]{1,2}$/.test(text.slice(this.start, this.end));
    const isWeak = label.isWeak || (isWord && !lead.hasVerb && !lead.hasNumberWord);
    if (!this.leadsToValue(lead, isWeak)) return undefined;
    const isMarked = !!lead.sign || lead.hasNumberWord || lead.hasVerb || label.kind === 'number';
    const near = this.finding(lead.end, label, { isWeak, isField: !!lead.sign, isMarked });
    if (!near && lead.sign && /^u(?:ser ?)?id$/i.test(text.slice(this.start, this.end)))
      return this.finding(lead.end, LOGIN, IN_LIST);
    if (near && label.kind === 'password' && !isWeak && lead.sign === ':') return this.wholePassphrase(near);
    return near ?? (isWeak || !VALUE_SHAPES[label.kind].isDistinct ? undefined : this.distantValue());
  }

  /** A label's value, and those like it that follow in a list. */
  listFrom(first: Finding): Finding[] {
    const list = [first];
    if (!LISTED_KINDS.has(this.label.kind)) return list;
    const model = this.text.slice(first.start, first.end);
    for (;;) {
      LIST_SEPARATOR.lastIndex = list.at(-1)!.end;
      const separator = LIST_SEPARATOR.exec(this.text)?.[0];
      // A small number on the next line is more likely an item's than an age.
      if (!separator || (model.length < 4 && separator.includes('\n'))) return list;
      const next = this.finding(LIST_SEPARATOR.lastIndex, this.label, IN_LIST);
      if (!next || !isAlike(model, this.text.slice(next.start, next.end)) || this.isQuantity(next)) return list;
      list.push({ ...next, score: first.score });
    }
  }

  private leadsToValue({ end, sign, translation, hasPreposition, breaksLine }: Lead, isWeak: boolean): boolean {
    const { text, label } = this;
    if (!sign && WORDED_KINDS.has(label.kind)) return false;
    // In a list of columns, the next label follows a comma.
    if (!sign && text[this.end] === ',' && this.tokens[this.last + 2]?.word.hasDigit === false) return false;
    if (translation && this.hasOtherLabel(this.end, end)) return false;
    // The end of a variable's name, as in `$DB_PASSWORD`.
    if (!sign && /\$\w*$/.test(text.slice(Math.max(0, this.start - 20), this.start))) return false;
    if (text[this.start] === '#' && /^\d*[a-z]/i.test(text.slice(this.end, this.end + 9))) return false;
    if (hasPreposition && isWeak && !['age', 'phone'].includes(label.kind)) return false;
    // Under a label or beside it in a row of headings, there may as well be the next label.
    if (!breaksLine && (!sign || /[:=>]/.test(sign))) return true;
    const next = /^[^\n\t]{0,40}?(?= {2}|[\n\t]|$)/.exec(text.slice(end, end + 42))?.[0];
    const isNextLabel =
      next !== undefined && !/\d/.test(next) && !!labelOfCell(next) && (breaksLine || next.length > 4);
    return !isNextLabel && !(breaksLine && (/^[^\n\d]{0,40}[:=]/.test(text.slice(end, end + 42)) || (!sign && isWeak)));
  }

  private distantValue(): Finding | undefined {
    const start = distantLeadAt(this.text, this.end);
    const value =
      start === undefined
        ? undefined
        : this.finding(start, this.label, this.label.kind === 'pin' ? { ...DISTANT, isMarked: true } : DISTANT);
    if (!value || this.hasOtherLabel(this.end, value.start)) return undefined;
    // A short number counts only as the answer to a question.
    const least = this.label.kind === 'date' ? 0 : this.text.slice(this.end, value.start).includes('?') ? 3 : 6;
    return countDigits(this.text.slice(value.start, value.end)) >= least ? value : undefined;
  }

  private finding(start: number, label: Label, how: Introduction): Finding | undefined {
    const value = valueAt(this.text, start, label, how);
    if (!value) return undefined;
    const finding = { type: label.type, start, end: start + value.length, score: scoreAfter(how), reason: 'label' };
    if (isExpression(this.text, finding)) return undefined;
    if (WORDED_KINDS.has(label.kind)) return nameIn(this.text, this.tokens, finding);
    return (how.isWeak || !how.isMarked) && label.kind !== 'age' && this.isQuantity(finding) ? undefined : finding;
  }

  private isQuantity({ start, end }: Span): boolean {
    const next = this.tokens[tokenIndexAt(this.tokens, end)];
    return isUnit(next) && next!.start <= end + 1 && looksCounted(this.text.slice(start, end));
  }

  /** Whether a sure label of another type, or one such as `amount`, stands between two offsets. */
  private hasOtherLabel(start: number, end: number): boolean {
    for (let at = this.last + 1; at < this.tokens.length && this.tokens[at]!.start < end; at++) {
      const { cue, start: from } = this.tokens[at]!;
      const other = cue?.label;
      if (from < start) continue;
      if (
        other ? !other.isWeak && other.type !== this.label.type && other.kind !== 'person' : hasRole(cue, 'impersonal')
      )
        return true;
    }
    return false;
  }

  /** On a line of its own, a password that begins with a plain word may go on. */
  private wholePassphrase(first: Finding): Finding | undefined {
    const beginsLine = /(?:^|\n)[\w #*>-]{0,24}$/.test(this.text.slice(Math.max(0, this.start - 25), this.start));
    const word = this.text.slice(first.start, first.end);
    if (!beginsLine || !/^\p{L}\p{Ll}*$/u.test(word)) return first;
    MORE_WORDS.lastIndex = first.end;
    if (!MORE_WORDS.test(this.text)) return first;
    // A program's message, as in `passwd: password unchanged`.
    return labelOfCell(word) ? undefined : { ...first, end: MORE_WORDS.lastIndex };
  }
}

/** Further words, up to punctuation, a wide gap or the next field. */
const MORE_WORDS = /(?: (?![(#|-]|\S{1,30}[:=])\S{1,40}?(?=[.,;]?(?:\s|$))){1,12}/y;
const LIST_SEPARATOR = / ?(?:,? ?(?:and|or) |[,;/&]|(?=\r?\n))\s{0,20}(?:[*•-] )?/y;

const outlineOf = (value: string) => value.replace(/[A-Za-z]+/g, 'a').replace(/\d+/g, '0');

/** Of one form and about one length, or equally long numbers that are grouped differently. */
function isAlike(a: string, b: string): boolean {
  if (outlineOf(a) === outlineOf(b)) return Math.abs(a.length - b.length) <= Math.ceil(a.length / 4);
  return countDigits(a) >= 9 && countDigits(a) === countDigits(b);
}
