import type { Finding } from '../scanner-types';
import { DATE_RULES } from './dates';
import { ADDRESS_RULES, EMAIL_RULES } from './internet';
import { findInCell, findLabelled, labelOfHeading } from './labelled';
import { MONEY_RULES } from './money';
import { NATIONAL_ID_RULES } from './national-ids';
import { findPatterns, regex, type PatternRule } from './pattern-rule';
import { INTERNATIONAL_PHONE_RULE, PHONE_RULES } from './phones';
import { RANDOM_STRING_RULE, SECRET_RULES } from './secrets';
import { STREET_RULES } from './streets';
import { findInTables } from './tables';

const TITLED_NAME: PatternRule = {
  type: 'PERSON',
  score: 0.7,
  pattern: regex(
    'gu',
  )`\b(?:(?:Mrs?|Ms|Mx|Prof|(?<!\p{Lu}\p{Ll}+ )Dr)\.? |(?:MRS?|DR)\. )(?<value>\p{Lu}[\p{L}\p{M}]{1,30})`,
};

/** Shapes that say what a value is better than any label does. */
const CERTAIN = [...SECRET_RULES, ...EMAIL_RULES, ...ADDRESS_RULES, ...MONEY_RULES, INTERNATIONAL_PHONE_RULE];
const LIKELY = [...NATIONAL_ID_RULES, ...DATE_RULES, ...PHONE_RULES, ...STREET_RULES, RANDOM_STRING_RULE, TITLED_NAME];

/** Everything that the rules find, which may overlap. The earlier of two has the better claim. */
export function findByRules(text: string, context: string | undefined): Finding[] {
  const label = context ? labelOfHeading(context) : undefined;
  const inCell = label && findInCell(text, 0, text.length, label);
  const labelled = [...(inCell ? [inCell] : []), ...findLabelled(text), ...findInTables(text)];
  const isSure = ({ score }: Finding) => score > 0.8;
  return [
    ...findPatterns(text, CERTAIN),
    ...labelled.filter(isSure),
    ...findPatterns(text, LIKELY),
    ...labelled.filter((finding) => !isSure(finding)),
  ];
}
