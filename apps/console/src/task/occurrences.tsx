import { useState, type KeyboardEvent } from 'react';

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

/** Enter would approve, which cannot be undone. */
export const ignoreEnter = (event: KeyboardEvent) => void (event.key === 'Enter' && event.preventDefault());

/** Each place where a finding stands, with a box to leave it there. A file may have thousands, so they are drawn on demand. */
export function Occurrences({ text, occurrences }: { text: string; occurrences: Occurrence[] }) {
  const [wasOpened, setWasOpened] = useState(false);
  return (
    <details className="occurrences" onToggle={() => setWasOpened(true)}>
      <summary className="soft">Where it stands</summary>
      {wasOpened &&
        occurrences.map(({ id, place: { start, ...place }, before, after }) => (
          <label key={id}>
            <input type="checkbox" name="occurrence" value={id} onKeyDown={ignoreEnter} /> Leave “{before}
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
