import { isPlaceholder } from '../labels/placeholders';
import { TAGGER } from '../model/tagger';
import type { Finding } from '../scanner-types';
import { wordsOf } from '../text/characters';
import { SURE } from './known-values';

/** A cell after its first reading. */
export interface ReadCell {
  text: string;
  findings: Finding[];
}

const LEAST_CELLS = 3;
const MOST = 0.6;
const DOUBTFUL = 0.4;
const NAME = /^(?:\p{Lu}[\p{L}\p{M}'.-]*(?:,? \p{L}[\p{L}\p{M}'.-]*){0,3}|\p{Lo}{2,5})$/u;
const CODE = /^(?=.*\d)[\w./-]{4,30}$/;
/** What a cell must look like to be what most of its column is. */
const LOOKS: Partial<Record<string, RegExp>> = {
  PERSON: NAME,
  ORGANIZATION: NAME,
  LOCATION: NAME,
  USERNAME: /^[\w.-]{3,40}$/,
  PASSWORD: /^\S{4,60}$/,
  ID_NUMBER: CODE,
  HEALTHCARE_ID: CODE,
};
/** Too low to spread beyond the column. */
const BY_COLUMN = 0.45;

const isPlainWord = (word: string) => /^\p{Ll}{1,3}$/u.test(word) || (TAGGER.isOrdinary(word) && !TAGGER.isName(word));

/** As a blank does, or the `Total des charges` under a column of tenants. */
function standsForNobody({ text, findings }: ReadCell, type: string): boolean {
  if (isPlaceholder(text)) return true;
  return type === 'PERSON' && !findings.length && wordsOf(text).every(isPlainWord);
}

/** The finding that is all of a cell. */
const wholeOf = ({ text, findings: [first] }: ReadCell) =>
  first?.start === 0 && first.end === text.length ? first : undefined;

/**
 * A cell says little by itself, so its column decides. Where most cells are one kind of value, the others that could be
 * are too. Where few are any, a doubtful one is not.
 */
export function judgeColumn(cells: readonly ReadCell[]): void {
  if (cells.length < LEAST_CELLS) return;
  const counts = new Map<string, number>();
  let sure = 0;
  for (const whole of cells.map(wholeOf)) {
    if (!whole || whole.score < SURE) continue;
    counts.set(whole.type, (counts.get(whole.type) ?? 0) + 1);
    sure++;
  }
  const type = [...counts.keys()].find((each) => counts.get(each)! >= MOST * cells.length);
  for (const cell of cells) {
    const whole = wholeOf(cell);
    if (whole && whole.score < DOUBTFUL && sure < (1 - MOST) * cells.length) cell.findings = [];
    else if (!whole && type && LOOKS[type]?.test(cell.text) && !standsForNobody(cell, type)) {
      cell.findings = [
        { type, start: 0, end: cell.text.length, score: cell.findings[0]?.score ?? BY_COLUMN, reason: 'column' },
      ];
    }
  }
}
