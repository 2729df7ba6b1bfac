import type { ReactNode } from 'react';
import { inPlainWords } from './plain-words';

export const showInView = (element: HTMLElement | null) => element?.scrollIntoView({ block: 'nearest' });

interface ErrorNoteProps {
  error: Error | null;
  retry?: () => unknown;
  retryLabel?: string;
}

export function ErrorNote({ error, retry, retryLabel = 'Try again' }: ErrorNoteProps) {
  if (!error) return null;
  return (
    <div key={error.message} ref={showInView} className="note bad spread" role="alert">
      <span>{inPlainWords(error.message)}</span>
      {retry && (
        <button type="button" onClick={() => void retry()}>
          {retryLabel}
        </button>
      )}
    </div>
  );
}

export const Empty = ({ title, children }: { title: string; children?: ReactNode }) => (
  <div className="empty">
    <strong>{title}</strong>
    <p className="soft">{children}</p>
  </div>
);

interface LoadedProps<T> {
  query: { data: T | undefined; error: Error | null; refetch: () => unknown };
  /** Says nothing of a refresh that failed. */
  quiet?: boolean;
  children: (data: T) => ReactNode;
}

/** What was loaded stays in view when a refresh fails, below the reason. */
export function Loaded<T>({ query: { data, error, refetch }, quiet, children }: LoadedProps<T>) {
  const waits = data === undefined;
  return (
    <>
      {(waits || !quiet) && <ErrorNote error={error} retry={refetch} />}
      {waits ? !error && <p className="loading soft">Loading…</p> : children(data)}
    </>
  );
}
