import type { EntityType } from '@blotter/policy';
import { NATIONAL_IDS } from './national-ids';
import { END, START, sticky, type Shape } from './shape';

/** A number in which OCR took some digits for letters. */
const misread = (type: EntityType, groups: number[], separator = '[ .-]'): Shape => ({
  name: `misread ${type}`,
  type,
  score: 0.5,
  at: new RegExp(`^(?=.*\\d)[\\dOoIlSB]{${groups[0]}}$`),
  pattern: sticky()`${START}${groups.map((size) => `[\\dOoIlSB]{${size}}`).join(separator)}${END}`,
  accept: (value) => /^\d*(?:\W\d*)*(?:[A-Za-z][\W\d]*){1,3}$/.test(value),
});

export const IDENTIFIER_SHAPES: Shape[] = [
  misread('CREDIT_CARD', [4, 4, 4, 4]),
  misread('US_SSN', [3, 2, 4]),
  misread('PHONE_NUMBER', [3, 3, 4]),
  misread('DATE_TIME', [2, 2, 4], '[/.-]'),
  {
    name: 'vehicle identification number',
    type: 'ID_NUMBER',
    score: 0.5,
    at: /^\d?[A-Z]{2}[A-Z\d]{14,15}$/,
    pattern: sticky()`[A-HJ-NPR-Z\d]{12}\d{5}${END}`,
  },
];

export const NATIONAL_ID_SHAPES: Shape[] = NATIONAL_IDS.flatMap(({ type, at, shape, check }) => {
  if (!at || !shape) return [];
  // A checksum says little about some groups out of a longer number.
  const pattern = sticky()`${START}(?<!_)${check ? '(?<!\\b\\d{1,4} (?=\\d{1,4} ))' : ''}(?:${shape.source})${END}`;
  return { name: type, type, score: check ? 0.7 : 0.6, at, pattern, accept: check, isDoubtful: true };
});
