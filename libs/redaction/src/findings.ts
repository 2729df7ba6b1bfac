import { around, type DocumentEntity, type Place, type Spot } from '@blotter/documents';
import type { Entity } from '@blotter/pii';
import type { Part } from '@blotter/tasks';
import type { Found } from './scan-parts';
import { spotOf } from './sparing';

/** How many characters a reviewer is shown on each side of a finding. */
export const SURROUNDINGS = 40;

/** A value, as a reviewer is shown it. */
export interface Finding {
  id: string;
  type: string;
  text: string;
  count: number;
  occurrences: Occurrence[];
}

export interface Occurrence {
  id: string;
  /** `input` counts the parts that are worked on, from 1. */
  place: Place & { input: number; start: number };
  before: string;
  after: string;
  /** Not shown. */
  spot: Omit<Spot, 'text'>;
}

/** Groups what was found in the parts by its text. */
export function findingsIn(found: Found[], parts: Part[]): Finding[] {
  const byText = new Map<string, Finding>();
  for (const { part, entities } of found) {
    const input = parts.indexOf(part) + 1;
    for (const entity of entities) {
      const { type, text, start } = entity;
      const finding = byText.get(text) ?? { id: `finding-${byText.size + 1}`, type, text, count: 0, occurrences: [] };
      byText.set(text, finding);
      const { place, ...rest } = 'place' in entity ? inFile(entity) : inContent(entity, part);
      finding.occurrences.push({ id: `${finding.id}.${++finding.count}`, place: { input, ...place, start }, ...rest });
    }
  }
  return [...byText.values()];
}

export function shown(findings: Finding[]) {
  return findings.map((finding) => ({
    ...finding,
    occurrences: finding.occurrences.map(({ spot, ...occurrence }) => occurrence),
  }));
}

function inFile({ place, field, utf16Start, before = '', after = '' }: DocumentEntity) {
  return { place, before, after, spot: { field: field!, utf16Start } };
}

function inContent(entity: Entity, part: Part) {
  const { text, ...spot } = spotOf(entity);
  return { place: { path: entity.path }, ...around(stringOf(entity, part), entity, SURROUNDINGS), spot };
}

/** The text, or the key or value of data, in which an entity stands. */
function stringOf({ path = '', inKey }: Entity, part: Part): string {
  if (part.kind !== 'data') return part.kind === 'text' ? part.text : '';
  const keys = path
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  if (inKey) return keys.at(-1)!;
  return String(keys.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], part.data));
}
