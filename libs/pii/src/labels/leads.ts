// What may stand between a label and its value.
import { listed } from '../language/languages';
import { anyOf, sticky } from '../shapes/shape';
import { SPACELESS } from '../text/characters';

const NUMBER_WORD = anyOf([
  ...listed('ID_NUMBER/number?').filter((word) => /^\p{L}+$/u.test(word)),
  'numbers',
  'id',
  'code',
  'n.º',
]);
/** The dots that lead the eye across a form. Three may be a pause in a sentence. */
const LEADER = '(?: ?[.·…]){4,120}';
/** Whose the value is, as in `Name of child:`, or the label again in another language, as passports have it. */
const ASIDE = String.raw`(?: ${anyOf(listed('of'))}[ '][^\d\n\t:.,]{2,24}|(?<translation> / [^\d\n\t:]{2,40}))(?= ?:)`;
/** The label is itself a value, of a name that goes with a value: `key="Password" value="`, `('PASSWORD', '`. */
const PAIR = String.raw`["']? ?,?\s{1,40}["']?value["']? ?[:=]|(?<=\( ?["'][\w.-]{1,60})["'],(?= ?["'])|</(?:key|name)>\s{0,40}<\w{1,20}>`;
const SIGN = String.raw`${LEADER}(?: ?:)?|=>|:=|[:=](?![=:])|\t|(?<=<[\w:]{1,40})>|(?<=^\w{1,40} {1,40})\|`;
const IS = anyOf(listed('is'));
/** A value may stand a paragraph below its label, if it is a short line with a digit. */
const BLANK_LINE = String.raw` {0,20}\n(?=.{0,39}\d)(?=.{1,40}$)`;

/** Such as `no.: `, ` (home) = "` or `'s number is now `. */
const LEAD = sticky('im')`(?<marker>(?:[ ._-]{0,2}(?:${NUMBER_WORD}(?![a-zа-я])\.?|[#№])){1,2})?(?:[ _]?[1-9](?=:))?
  (?:\.? ?\((?:last \d)?[^()\d\n]{0,24}\))?(?:${ASIDE})?
  (?:(?<pair>${PAIR})|[.)"'*\]】]{0,3}[ \t]{0,80}(?<sign>${SIGN})(?:[*_]{1,2}(?=\s))?|
  (?<verb>(?:(?: (?:for|of|on) [\w' ]{1,24}?)? ${IS}(?= |:)|'s|(?=[${SPACELESS}])${IS}[,、]?):?)|
  (?<preposition> (?:on|at|in|of|am|op|le|el|il|em)(?: the)?\b)|[.,?]| -|)
  (?:(?: ?[.·…]){2,120}|-{2,120}(?= ))?[ \t_]{0,120}(?<newLine>\n(?:${BLANK_LINE})? {0,20}(?:[*•-] )?)?(?:\[ ?)?["'\x60(#「]?`;

/** A wide gap or a ruled blank. After a full stop or a comma, two spaces are a typist's. */
const GAP = /(?:[^.,?\s] {2,}| {3,}|__ ?)$/;
/** A label begins its line or column, but for an item's number and two words such as `Applicant's`. */
const BEGINS_COLUMN = /(?:^|\n| {2}|__ ?)(?:\d\d?[.)] )?(?:[A-Za-z']{1,15} ){0,2}$/;
/** A line of a configuration file, which is a setting and one word. */
const DIRECTIVE =
  /(?<=^[ \t]{0,20}(?:[a-z][a-z_.-]{0,40}(?:pass|pw|auth)|[a-z]{1,20}[_.-][a-z_.-]{1,40}) )\S{1,200}$/my;

export interface Lead {
  /** Where the value would begin. */
  end: number;
  /** The sign that makes it a field. */
  sign: string | undefined;
  hasNumberWord: boolean;
  hasVerb: boolean;
  hasPreposition: boolean;
  breaksLine: boolean;
  translation: string | undefined;
}

export function leadAt(text: string, labelStart: number, labelEnd: number): Lead {
  LEAD.lastIndex = labelEnd;
  const { marker, translation, pair, sign, verb, preposition, newLine } = LEAD.exec(text)?.groups ?? {};
  const end = Math.max(labelEnd, LEAD.lastIndex);
  return {
    end,
    sign: pair ?? sign ?? (verb || preposition ? undefined : unwrittenSign(text, labelStart, end)),
    hasNumberWord: !!marker,
    hasVerb: !!verb,
    hasPreposition: !!preposition,
    breaksLine: !!newLine,
    translation,
  };
}

/** The gap that stands for a colon in a form or a directive. */
function unwrittenSign(text: string, labelStart: number, at: number): string | undefined {
  DIRECTIVE.lastIndex = at;
  if (DIRECTIVE.test(text)) return ' ';
  if (text[at - 2] !== ' ' && text[at - 2] !== '_') return undefined;
  const gap = GAP.exec(text.slice(Math.max(0, at - 4), at))?.[0];
  return gap && BEGINS_COLUMN.test(text.slice(Math.max(0, labelStart - 40), labelStart)) ? gap : undefined;
}

/** A few words of the same sentence, or the rest of a question and the start of its answer, also in the next turn. */
const DISTANT_LEAD = sticky()`(?:[^\d\n.;!。]{0,48}|[^\d\n.;!。]{0,30}[?.] {1,3}[^\d\n.;!]{0,24}|
  [^\d\n]{0,60}[?。.] {0,3}\n{1,2}(?:[^\d\n:]{1,30}:)?[^\d\n]{0,30})(?<=[ (#"\n:${SPACELESS}])(?=[A-Z+(]{0,5}-?\d)`;

export function distantLeadAt(text: string, labelEnd: number): number | undefined {
  DISTANT_LEAD.lastIndex = labelEnd;
  return DISTANT_LEAD.test(text) ? DISTANT_LEAD.lastIndex : undefined;
}
