import type { Job, Place } from '../format.js';
import { fixed } from './editable-text.js';

/** An author is dropped in any case, but the detector should know the name, in case the text uses it too. */
export function inspectAuthor(job: Job, author: string, place: Place): void {
  // A single word is mostly an account such as "User", which would then be redacted throughout.
  if (/\S[\s@]\S/.test(author)) job.inspect(fixed(author), { place, contexts: ['author'] });
}
