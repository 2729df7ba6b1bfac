import { extname } from 'node:path';
import { encoded, whole } from '../core/editable-text.js';
import { asFileName } from '../file-name.js';
import type { Job, Place } from '../format.js';

/** Offers the name of a file or folder inside another file. `put` gets it if it is edited. */
export function inspectName(name: string, job: Job, place: Place, put: (edited: string) => void): void {
  const extension = /^\.[a-z\d]{1,4}$/i.test(extname(name)) && !/@[\w-]+\.\w+$/.test(name) ? extname(name) : '';
  const stem = name.slice(0, name.length - extension.length);
  const content = encoded(
    whole(stem, (edited) => put(edited + extension)),
    asFileName,
  );
  // People join words in names with marks that the detector takes for part of one word.
  const text = stem.replace(/\[\w+\]|[\w.+-]+@[\w.-]+|\d[\d.-]*\d|[_.+-]/g, (match) =>
    match.length > 1 ? match : ' ',
  );
  job.inspect({ ...content, text }, { place: { ...place, part: 'file name' } });
}

/** The name of a file that has come back in another format, if it has. */
export function withExtension(name: string, extension?: string): string {
  return extension ? `${name.slice(0, name.length - extname(name).length)}.${extension}` : name;
}
