import { useState } from 'react';

/** In memory only, since a draft may hold personal data. */
const drafts = new Map<string, unknown>();

export const forgetDrafts = () => drafts.clear();

export const forgetDraft = (key: string) => void drafts.delete(key);

/** Like `useState`, but what was set is still there after a visit to another page. */
export function useDraft<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => (drafts.has(key) ? (drafts.get(key) as T) : initial));
  const set = (next: T) => {
    drafts.set(key, next);
    setValue(next);
  };
  return [value, set];
}
