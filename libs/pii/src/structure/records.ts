// Record formats whose fields are known only by their position: HL7 v2, vCard and the foot of a passport.
import type { EntityType } from '@blotter/policy';
import type { Finding, Span } from '../scanner-types';
import { hasLetterOrDigit } from '../text/characters';

/** What some of a field's components hold, as the first and the last of them, counted from 1. */
type Part = [type: EntityType, first: number, last: number];

const whole = (type: EntityType): Part[] => [[type, 1, 1]];
const [RECORD, ID, TIME, BIRTH] = [
  whole('HEALTHCARE_ID'),
  whole('ID_NUMBER'),
  whole('DATE_TIME'),
  whole('DATE_OF_BIRTH'),
];
const [SSN, FIRM] = [whole('US_SSN'), whole('ORGANIZATION')];
/** Each word is a finding, so that the record keeps its separators. */
const NAME: Part[] = [['PERSON', 1, 3]];
const CLINICIAN: Part[] = [...ID, ['PERSON', 2, 4]];
const ADDRESS: Part[] = [
  ['STREET_ADDRESS', 1, 2],
  ['LOCATION', 3, 4],
  ['POSTAL_CODE', 5, 5],
];
const PHONE: Part[] = [...whole('PHONE_NUMBER'), ['PHONE_NUMBER', 6, 8]];

// prettier-ignore
const HL7_FIELDS: Record<string, Record<number, Part[]>> = {
  // The bar after `MSH` counts as a field, so these are one less than in the standard.
  MSH: { 3: FIRM, 5: FIRM, 6: TIME },
  EVN: { 2: TIME, 5: CLINICIAN, 6: TIME },
  PID: { 2: RECORD, 3: RECORD, 4: RECORD, 5: NAME, 6: NAME, 7: BIRTH, 9: NAME, 11: ADDRESS, 13: PHONE, 14: PHONE, 18: RECORD,
    19: SSN, 20: ID, 21: RECORD, 23: whole('LOCATION'), 29: TIME },
  PD1: { 3: FIRM, 4: CLINICIAN },
  MRG: { 1: RECORD, 3: RECORD, 7: NAME },
  NK1: { 2: NAME, 4: ADDRESS, 5: PHONE, 6: PHONE, 13: FIRM, 16: BIRTH, 30: NAME, 31: PHONE, 32: ADDRESS, 33: ID, 37: SSN },
  PV1: { 7: CLINICIAN, 8: CLINICIAN, 9: CLINICIAN, 17: CLINICIAN, 19: RECORD, 44: TIME, 45: TIME },
  GT1: { 2: ID, 3: NAME, 4: NAME, 5: ADDRESS, 6: PHONE, 7: PHONE, 8: BIRTH, 12: SSN, 16: FIRM, 17: ADDRESS, 18: PHONE },
  IN1: { 4: FIRM, 5: ADDRESS, 6: NAME, 7: PHONE, 8: RECORD, 11: FIRM, 16: NAME, 18: BIRTH, 19: ADDRESS, 36: RECORD, 49: RECORD },
  IN2: { 1: ID, 2: SSN, 6: RECORD, 8: RECORD },
  ORC: { 2: RECORD, 3: RECORD, 9: TIME, 10: CLINICIAN, 11: CLINICIAN, 12: CLINICIAN, 14: PHONE },
  OBR: { 2: RECORD, 3: RECORD, 6: TIME, 7: TIME, 8: TIME, 10: CLINICIAN, 14: TIME, 16: CLINICIAN, 17: PHONE, 22: TIME, 28: CLINICIAN },
  OBX: { 14: TIME, 16: CLINICIAN, 19: TIME },
};
const VCARD_FIELDS: Record<string, Part[]> = {
  N: NAME,
  FN: NAME,
  ORG: FIRM,
  ADR: [
    ['STREET_ADDRESS', 1, 3],
    ['LOCATION', 4, 5],
    ['POSTAL_CODE', 6, 6],
    ['LOCATION', 7, 7],
  ],
};

/** A segment that has lost its line break is known by the space before it. */
const SEGMENT_START = `(?:${Object.keys(HL7_FIELDS).join('|')})\\|`;
const SEGMENT = new RegExp(`(?<![\\w|])(?=${SEGMENT_START})(?:(?! [A-Z][A-Z\\d]{2}\\|\\d?\\|).)+`, 'g');
const VCARD_LINE = /^(?:item\d+\.)?(N|FN|ORG|ADR)(?:;[^:\n]{0,200})?:(.+)/gm;
const PASSPORT_LINES = /(?<![A-Z<])(P[A-Z<][A-Z<]{3})([A-Z<]{30,39})(?![A-Z<])(?:\s{1,4}([A-Z\d<]{40,44}))?/g;
const SCORE = 0.9;

/** Adds to `findings`, and to `labels` the names of the segments, which are no one's. */
export function findInRecords(text: string, findings: Finding[], labels: Span[]): void {
  // A table may have a column `PID` too, but no components.
  if (text.includes('|') && text.includes('^')) findInSegments(text, findings, labels);
  if (text.includes('BEGIN:VCARD')) findInCards(text, findings);
  if (text.includes('<<')) findInPassports(text, findings);
}

function findInSegments(text: string, findings: Finding[], labels: Span[]): void {
  for (const { 0: segment, index } of text.matchAll(SEGMENT)) {
    labels.push({ start: index, end: index + 3 });
    const fields = HL7_FIELDS[segment.slice(0, 3)]!;
    split(segment, '|', index, (field, start, number) => {
      const parts = fields[number - 1];
      if (parts) split(field, '~', start, (repeat, at) => findParts(repeat, '^', at, parts, findings));
    });
  }
}

function findInCards(text: string, findings: Finding[]): void {
  for (const { 0: line, 1: name, 2: value = '', index } of text.matchAll(VCARD_LINE)) {
    findParts(value, ';', index + line.length - value.length, VCARD_FIELDS[name!]!, findings);
  }
}

function findInPassports(text: string, findings: Finding[]): void {
  for (const { 0: lines, 1: head = '', 2: names = '', 3: numbers, index } of text.matchAll(PASSPORT_LINES)) {
    if (!names.includes('<<')) continue;
    findParts(names, '<', index + head.length, [['PERSON', 1, names.length]], findings);
    const end = index + lines.length;
    if (numbers)
      findings.push({
        type: 'ID_NUMBER',
        start: end - numbers.length,
        end,
        score: SCORE,
        reason: 'position in a record',
      });
  }
}

function findParts(field: string, separator: string, offset: number, parts: Part[], findings: Finding[]): void {
  split(field, separator, offset, (value, start, number) => {
    const type = parts.find(([, first, last]) => number >= first && number <= last)?.[0];
    if (type && hasLetterOrDigit(value))
      findings.push({ type, start, end: start + value.length, score: SCORE, reason: 'position in a record' });
  });
}

/** Visits each piece with its offset and its number, counted from 1. */
function split(
  text: string,
  separator: string,
  offset: number,
  visit: (piece: string, start: number, number: number) => void,
): void {
  for (const [index, piece] of text.split(separator).entries()) {
    visit(piece, offset, index + 1);
    offset += piece.length + 1;
  }
}
