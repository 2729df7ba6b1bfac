import type { EntityType } from '@blotter/policy';
import { LRUCache } from 'lru-cache';
import { spellsName } from '../names';
import type { Span } from '../overlaps';
import type { Finding } from '../scanner-types';
import { DATE_RULES } from './dates';
import { ADDRESS_RULES, EMAIL_RULES, MENTION_RULE } from './internet';
import { findInCell, labelOfHeading, MAX_HEADING } from './headings';
import { findLabelled } from './labelled';
import type { Label } from './labels';
import { MONEY_RULES } from './money';
import { NATIONAL_ID_RULES } from './national-ids';
import { anyOf, END, findPatterns, regex, START, type PatternRule } from './pattern-rule';
import { INTERNATIONAL_PHONE_RULE, PHONE_RULES } from './phones';
import { findInRecords } from './records';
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

const misread = (type: EntityType, groups: number[], separator = '[ .-]'): PatternRule => ({
  type,
  score: 0.5,
  needs: /\d[OoIl]|[OoIl]\d/,
  pattern: regex('g')`${START}${groups.map((size) => `[\\dOoIlSB]{${size}}`).join(separator)}${END}`,
  accept: (value) => (value.match(/[A-Za-z]/g)?.length ?? 0) <= 3,
});

const VEHICLE_NUMBER: PatternRule = {
  type: 'ID_NUMBER',
  score: 0.5,
  needs: /[A-Z\d]{12}\d{5}/,
  pattern: regex('g')`${START}(?=\d?[A-Z]{2})[A-HJ-NPR-Z\d]{12}\d{5}${END}`,
};

const DIGIT_WORD = anyOf('zero oh one two three four five six seven eight nine');
/** A number as it is dictated, digit by digit. */
const SPOKEN_NUMBER: PatternRule = {
  type: 'ID_NUMBER',
  score: 0.5,
  pattern: regex('gi')`\b${DIGIT_WORD}(?:(?:,? |-)(?:double )?${DIGIT_WORD}\b){5,30}`,
  accept: (value) => !/^(?:oh\W*)+$|one\W+two\W+three\W+four\W+five\W+six\W*$/i.test(value),
};

/** Numbers in which OCR took some digits for letters. */
const MISREAD_RULES = [
  misread('CREDIT_CARD', [4, 4, 4, 4]),
  misread('US_SSN', [3, 2, 4]),
  misread('PHONE_NUMBER', [3, 3, 4]),
  misread('DATE_TIME', [2, 2, 4], '[/.-]'),
];

/** Shapes that say what a value is better than any label does. */
const CERTAIN = [...SECRET_RULES, ...EMAIL_RULES, ...ADDRESS_RULES, ...MONEY_RULES, INTERNATIONAL_PHONE_RULE];
const LIKELY = [
  ...NATIONAL_ID_RULES,
  ...DATE_RULES,
  ...PHONE_RULES,
  ...MISREAD_RULES,
  ...STREET_RULES,
  RANDOM_STRING_RULE,
  SPOKEN_NUMBER,
  VEHICLE_NUMBER,
  TITLED_NAME,
];

export interface RuleFindings {
  /** They may overlap. The earlier of two has the better claim. */
  claims: Finding[];
  /** The labels that led to a value, which are therefore not names. */
  labels: Span[];
}

export function findByRules(text: string, context: string | undefined): RuleFindings {
  const { values, labels } = findLabelled(text);
  const labelled = context ? findUnderHeading(text, context).concat(values) : values;
  for (const finding of findInTables(text)) labelled.push(finding);
  const claims = findPatterns(text, CERTAIN);
  findInRecords(text, claims);
  for (const finding of labelled) if (isSure(finding)) claims.push(finding);
  findPatterns(text, LIKELY, claims);
  for (const finding of labelled) if (!isSure(finding)) claims.push(finding);
  for (const mention of findPatterns(text, [MENTION_RULE])) {
    if (spellsName(text.slice(mention.start, mention.end))) mention.type = 'PERSON';
    claims.push(mention);
  }
  return { claims, labels };
}

const isSure = ({ score }: Finding) => score > 0.8;

/** A heading comes again with each cell under it. */
const headingLabels = new LRUCache<string, { label?: Label }>({
  max: 1000,
  memoMethod: (heading) => ({ label: labelOfHeading(heading) }),
});

function findUnderHeading(text: string, heading: string): Finding[] {
  const { label } = headingLabels.memo(heading.slice(-MAX_HEADING));
  return label ? findInCell(text, 0, text.length, label) : [];
}
