import { Fragment, useState, type CSSProperties, type ReactNode } from 'react';
import type { Entity } from '../api/types';
import { count } from '../ui/format';
import { Table } from '../ui/page';

const ROWS_AT_FIRST = 100;

// The commonest types are set well apart. Others take their hue from their name.
const HUES: Record<string, number> = {
  PERSON: 255,
  EMAIL_ADDRESS: 150,
  PHONE_NUMBER: 195,
  STREET_ADDRESS: 85,
  LOCATION: 115,
  ORGANIZATION: 300,
  CREDIT_CARD: 55,
  US_SSN: 20,
  DATE_OF_BIRTH: 340,
};

function colorOf(type: string): CSSProperties {
  const hue = HUES[type] ?? [...type].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  return { '--hue': hue } as CSSProperties;
}

export const TypeTag = ({ type, children }: { type: string; children?: ReactNode }) => (
  <span className="type" style={colorOf(type)}>
    {type} {children}
  </span>
);

export function countByType(entities: { type: string }[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { type } of entities) counts[type] = (counts[type] ?? 0) + 1;
  return counts;
}

export function Counts({ of }: { of: Record<string, number> }) {
  const counts = Object.entries(of).sort(([, a], [, b]) => b - a);
  if (counts.length === 0) return <p className="soft">No personal data was found.</p>;
  return (
    <div className="row tight">
      {counts.map(([type, number]) => (
        <TypeTag key={type} type={type}>
          <b>{number}</b>
        </TypeTag>
      ))}
    </div>
  );
}

export type Span = Pick<Entity, 'type' | 'utf16Start' | 'utf16End'>;

/** The spans are in order and do not overlap. With `labeled`, each says its type, so colour is not the only sign. */
export function Highlighted({ text, spans, labeled }: { text: string; spans: Span[]; labeled?: boolean }) {
  return (
    <div className={labeled ? 'text labeled' : 'text'} tabIndex={0}>
      {spans.map(({ type, utf16Start, utf16End }, index) => (
        <Fragment key={index}>
          {text.slice(spans[index - 1]?.utf16End ?? 0, utf16Start)}
          <mark data-type={type} title={type} style={colorOf(type)}>
            {text.slice(utf16Start, utf16End)}
          </mark>
        </Fragment>
      ))}
      {text.slice(spans.at(-1)?.utf16End ?? 0)}
    </div>
  );
}

/** Where the replacements stand in the redacted text. */
export function replacedSpans(entities: Entity[]): Span[] {
  let shift = 0;
  return entities.map(({ type, utf16Start, utf16End, replacement = '' }) => {
    const start = utf16Start + shift;
    shift += replacement.length - (utf16End - utf16Start);
    return { type, utf16Start: start, utf16End: start + replacement.length };
  });
}

const placeOf = ({ place = {}, path, utf16Start }: Entity) =>
  Object.entries(place)
    .map((pair) => pair.join(' '))
    .join(', ') ||
  (path ?? `offset ${utf16Start}`);

export function FindingsTable({ entities }: { entities: Entity[] }) {
  const [all, showAll] = useState(false);
  const shown = all ? entities : entities.slice(0, ROWS_AT_FIRST);
  return (
    <>
      <Table columns={['Type', 'Value and place', 'Score']}>
        {shown.map((entity, index) => (
          <tr key={index}>
            <td>
              <TypeTag type={entity.type} />
            </td>
            <td className="wraps">
              {entity.text ?? <span className="soft">withheld</span>}
              <small className="below">{placeOf(entity)}</small>
            </td>
            <td>{entity.score.toFixed(2)}</td>
          </tr>
        ))}
      </Table>
      {shown.length < entities.length && (
        <button onClick={() => showAll(true)}>Show all {count(entities.length, 'finding')}</button>
      )}
    </>
  );
}
