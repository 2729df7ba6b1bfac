import { useState } from 'react';
import type { Span } from './findings';

interface Occurrence {
  id: string;
  place: Record<string, string | number>;
  before: string;
  after: string;
}

export interface Finding {
  id: string;
  type: string;
  text: string;
  count: number;
  occurrences?: Occurrence[];
}

/** Where the findings stand in a text that was sent. Their offsets count code points, from after its command. */
export function spansIn(text: string, findings: Finding[]): Span[] {
  const offsets: number[] = [];
  let offset = /^\/[a-z-]+\s/i.exec(text)?.[0].length ?? 0;
  for (const character of text.slice(offset)) {
    offsets.push(offset);
    offset += character.length;
  }
  const spans = new Map<number, Span>();
  for (const { type, text: value, occurrences = [] } of findings) {
    for (const { place, after } of occurrences) {
      const start = offsets[Number(place.start)];
      // The occurrence may be another part's.
      if (start !== undefined && text.startsWith(value + after, start))
        spans.set(start, { type, utf16Start: start, utf16End: start + value.length });
    }
  }
  return [...spans.values()].sort((a, b) => a.utf16Start - b.utf16Start);
}

interface Props {
  text: string;
  occurrences: Occurrence[];
  dropped: string[];
  toggle: (id: string) => void;
}

/** Each place where a finding stands, with a box to leave it there. A file may have thousands, so they are drawn on demand. */
export function Occurrences({ text, occurrences, dropped, toggle }: Props) {
  const [wasOpened, setWasOpened] = useState(false);
  return (
    <details className="occurrences" onToggle={() => setWasOpened(true)}>
      <summary className="soft">Where it stands</summary>
      {wasOpened &&
        occurrences.map(({ id, place: { start, ...place }, before, after }) => (
          <label key={id}>
            <input type="checkbox" checked={dropped.includes(id)} onChange={() => toggle(id)} /> Leave “{before}
            <b>{text}</b>
            {after}”{' '}
            <small className="soft">
              {Object.entries(place)
                .map((entry) => entry.join(' '))
                .join(', ')}
            </small>
          </label>
        ))}
    </details>
  );
}
