import { isOrdinaryWord, tagNames } from '../model/tagger';
import type { Finding } from '../scanner-types';
import type { PhraseMatch } from '../text/phrase-index';
import { countDigits, hasLetterOrDigit, wordSet, wordsOf } from '../text/tokens';
import { LABEL_INDEX, type Label } from './labels';
import { anyOf, isQuantity, regex } from './pattern-rule';
import { isPlaceholder, VALUE_SHAPES, type Introduction, type ValueShape } from './values';

const SURE = 0.9;
const LIKELY = 0.65;
/** The least chance at which the model confirms a label that has other uses. */
const CONFIRMED = 0.1;

const NUMBER_WORD = anyOf('numbers? num no nr nbr id code nummer numéro número');
/** Between a label and its value: `no.: `, ` (home) = "`, `'s number is now `. */
const LEAD = regex(
  'iy',
)`(?<marker>(?:[ ._-]{0,2}(?:${NUMBER_WORD}\b\.?|#)){1,2})?(?:[ _]?[1-9](?=:))?(?: ?\([^()\d\n]{1,24}\))?
  (?:[.)"'*\]\\]{0,3} {0,3}(?<field>=>|:=|[:=](?!=)|\t|(?<=<[\w:]{1,40})>)(?:[*_]{1,2}(?=\s))?|
  (?<verb>(?: (?:for|of|on) [\w' ]{1,24}?)?(?: (?:is|was|are|ist|est|es|è|reads|changed to|set to|reset to)|'s|[是为は])(?: now)?(?![a-z]):?)|
  [ ](?:on|at|in|of)\b|[.,?]| -|)
  [ \t_]{0,40}(?<newLine>\n {0,20})?(?:\[ ?)?\\?["'\x60(#]?`;
/** A few words of the same sentence, or of the answer to a question. */
const DISTANT_LEAD = regex(
  'y',
)`(?:[^\d\n.;!]{0,48}|[^\d\n.;!]{0,30}[?.]\s{1,3}[^\d\n.;!]{0,24})[ (#"](?=[A-Z+(]{0,5}-?\d)`;
const TITLE = /^(?:mr|mrs|ms|miss|dr|prof)\.? /i;

/** What has names, numbers and addresses that are not a person's. */
const THINGS =
  wordSet(`file product item items products host domain server service app application project package module class function
  method field column table sheet database bucket queue event task job plan model brand drug medication test tool skill tag tags category
  role status step page line port version build part error process thread commit issue request trace span run sequence row
  block prime random large total memory display device image container form report document folder branch template feature color colour`);
/** Words that may follow a label in a heading without changing what it means. */
const QUALIFIERS =
  wordSet(`number no num nr id code value text line first last given family middle full home work mobile
  office primary secondary current previous old new optional required digits four hash list if any`);
const PARTICLES = wordSet('van von der den de del della di da dos du la le bin ibn al el y of and');

/** Finds the values that follow labels in running text and forms. */
export function findLabelled(text: string): Finding[] {
  const findings: Finding[] = [];
  const labels = LABEL_INDEX.find(text);
  let covered = 0;
  labels.forEach((match, index) => {
    if (match.start < covered) return;
    const finding = valueAfter(text, match, labels[index + 1]?.start ?? text.length);
    if (!finding) return;
    findings.push(finding);
    covered = finding.end;
  });
  return findings;
}

function valueAfter(
  text: string,
  { start, end, value: label }: PhraseMatch<Label>,
  nextLabel: number,
): Finding | undefined {
  const shape: ValueShape = VALUE_SHAPES[label.kind];
  LEAD.lastIndex = end;
  const { marker, field, verb, newLine } = LEAD.exec(text)?.groups ?? {};
  const at = Math.max(end, LEAD.lastIndex);
  if (shape.needsField && !field) {
    // `Patient #12345`: a person's number.
    const isNumbered = marker && label.type === 'PERSON';
    return isNumbered ? valueAt(text, at, NUMBERED, { isWeak: true, isField: false, isMarked: true }) : undefined;
  }
  if (text.charAt(start) === '#' && /^\d*[a-z]/.test(text.slice(end, end + 9))) return undefined;
  if (label.isWeak && isAboutThing(text.slice(Math.max(0, start - 20), start))) return undefined;

  const how = {
    isWeak: label.isWeak,
    isField: !!field,
    isMarked: !!(field ?? marker ?? verb) || label.kind === 'number',
  };
  // Under a label, on a line of its own, there may as well be the next label.
  if (newLine && (/^[^\n\d]{0,40}:/.test(text.slice(at, at + 42)) || at === nextLabel || (!field && label.isWeak)))
    return undefined;
  if (at === end && /\w\w/.test(text.slice(at - 1, at + 1))) return undefined;
  const near = valueAt(text, at, marker && shape.needsField ? NUMBERED : label, how);
  if (near || label.isWeak || !shape.mayBeDistant) return near;

  DISTANT_LEAD.lastIndex = end;
  if (!DISTANT_LEAD.test(text)) return undefined;
  const distant = valueAt(text, DISTANT_LEAD.lastIndex, label, { isWeak: true, isField: false, isMarked: false });
  const isLong = distant && (label.kind === 'date' || countDigits(text.slice(distant.start, distant.end)) >= 6);
  return isLong && !isSureLabel(text.slice(nextLabel, distant.start), label) ? distant : undefined;
}

const NUMBERED: Label = { type: 'ID_NUMBER', kind: 'code', isWeak: true };

const isSureLabel = (between: string, label: Label) =>
  LABEL_INDEX.find(between).some(({ value }) => value.type !== label.type && !value.isWeak && value.kind !== 'name');

function valueAt(text: string, start: number, label: Label, how: Introduction): Finding | undefined {
  const shape: ValueShape = VALUE_SHAPES[label.kind];
  shape.pattern.lastIndex = start;
  let value = shape.pattern.exec(text)?.[0];
  if (!value) return undefined;
  const after = text.slice(start + value.length, start + value.length + 16);
  if (shape.needsField && /^ ?[:=#]/.test(after)) value = withoutNextLabel(value);
  if (!value || isPlaceholder(value)) return undefined;
  if (label.kind === 'name')
    return /^[@\d_]/.test(after) ? undefined : nameIn(firstName(value, label, after), start, label);
  if (label.kind === 'address') value = value.replace(/(?<=\p{Ll}{4}|\d)\. .*/u, '');
  if (label.kind !== 'age' && isQuantity(after)) return undefined;
  if (shape.accept?.(value, how) === false && !isWordCredential(value, label, how, after)) return undefined;
  return { type: label.type, start, end: start + value.length, score: how.isWeak ? LIKELY : SURE };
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

/** In `Name: Ana Ruiz Phone: …` the last words are the next field's label. */
function withoutNextLabel(value: string): string {
  const labels = LABEL_INDEX.find(value);
  let cut = value.length;
  for (const { start, end } of labels.reverse()) if (start > 0 && end >= cut - 1) cut = start;
  return value.slice(0, cut < value.length ? cut : (/\S*$/.exec(value)?.index ?? 0)).replace(/[\s,.]+$/, '');
}

/** Cuts a name at the end of its sentence or of its capitals. Only `Family, Given` has a comma in it. */
function firstName(value: string, label: Label, after: string): string {
  const sentence = value.replace(/(?<=\p{L}{3}(?<!Mrs|Prof))\.(?: .*)?$/u, '');
  const name =
    label.type === 'PERSON' && /^\S+,/.test(sentence)
      ? sentence.replace(/(,[^,]*),.*/, '$1')
      : sentence.replace(/,.*/, '');
  const words = name.split(' ');
  if (name === name.toLowerCase()) {
    const isWholeField = words.length <= 3 && (name !== value || /^(?:[\n\t"',;<|]|$| {2})/.test(after));
    return isWholeField ? name : '';
  }
  const stop = words.findIndex((word) => /^\p{Ll}+,?$/u.test(word) && !PARTICLES.has(word));
  const kept = stop < 0 ? words : words.slice(0, stop);
  while (PARTICLES.has(kept.at(-1) ?? '')) kept.pop();
  return kept.join(' ').replace(/[,']$/, '');
}

/** A label with other uses needs a word that is not an ordinary one, or the model's agreement. */
function nameIn(value: string, offset: number, label: Label): Finding | undefined {
  const skipped = label.type === 'PERSON' ? (TITLE.exec(value)?.[0].length ?? 0) : 0;
  const name = value.slice(skipped);
  if (!hasLetterOrDigit(name)) return undefined;
  const place = { start: offset + skipped, end: offset + value.length };
  if (!label.isWeak) return { type: label.type, ...place, score: SURE };
  const hint = { PERSON: 'Name: ', ORGANIZATION: 'Company: ' }[label.type as string] ?? 'Location: ';
  const [tagged] = tagNames(hint + name, CONFIRMED).filter(({ start }) => start >= hint.length);
  const isUnusual = /^\p{Lu}\p{Ll}|^\p{Lo}/u.test(name) && !wordsOf(name).some(isOrdinaryWord);
  if (!tagged && !isUnusual) return undefined;
  return {
    type: tagged && tagged.score > 0.9 && tagged.type === 'ORGANIZATION' ? tagged.type : label.type,
    ...place,
    score: LIKELY,
  };
}

function isAboutThing(before: string): boolean {
  return THINGS.has(/([A-Za-z]+)[ ._-]?$/.exec(before.slice(-20))?.[1]?.toLowerCase() ?? '');
}

/** The label that a column heading or key ends with, as in `billingPhone`, `SSN (last 4)` or `Name of applicant`. */
export function labelOfHeading(heading: string): Label | undefined {
  const text = heading.slice(-100).replace(/(\p{Ll})(\p{Lu})|(\p{L})(\d)/gu, '$1$3 $2$4');
  const fitting = LABEL_INDEX.find(text).filter(({ start, end, value }) => {
    const rest = wordsOf(
      text
        .slice(end)
        .replace(/\(.*| (?:of|for) .*/i, '')
        .toLowerCase(),
    );
    if (value.isWeak && isAboutThing(text.slice(0, start))) return false;
    if (VALUE_SHAPES[value.kind] === VALUE_SHAPES.name && rest.some((word) => /^(?:id|no|num|number|code)$/.test(word)))
      return false;
    return rest.every((word) => QUALIFIERS.has(word) || /^\d$/.test(word));
  });
  return (fitting.findLast(({ value }) => !value.isWeak) ?? fitting[0])?.value;
}

/** Finds the value that fills a cell, given its heading's label. */
export function findInCell(text: string, start: number, end: number, label: Label): Finding | undefined {
  const cell = text.slice(start, end);
  const value = cell.trim();
  const offset = start + cell.indexOf(value);
  if (!value || isPlaceholder(value)) return undefined;
  const whole = { type: label.type, start: offset, end: offset + value.length, score: SURE };
  if (label.kind === 'name') {
    return value.length <= 100 && value.split(' ').length <= 6 && !/[@\n:/_]|^\d+$/.test(value)
      ? nameIn(value, offset, label)
      : undefined;
  }
  if (!label.isWeak && ['password', 'secret', 'username'].includes(label.kind)) return whole;
  const found = valueAt(value, 0, label, { isWeak: label.isWeak, isField: true, isMarked: true });
  if (found)
    return {
      ...found,
      start: offset,
      end: label.kind === 'address' && value.length < 200 ? whole.end : offset + found.end,
    };
  // Whatever its format, a short value with digits under a sure heading is what the heading says.
  return !label.isWeak && value.length <= 40 && countDigits(value) >= 3 ? whole : undefined;
}
