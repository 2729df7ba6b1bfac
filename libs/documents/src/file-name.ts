import type { Scanner } from '@blotter/pii';
import { extname } from 'node:path';
import { encoded, whole } from './core/editable-text.js';
import type { Inspector } from './core/inspector.js';
import type { FileType } from './identify/file-types.js';

/** A national ID that is known by its form or label scores modestly, but is no ordinary word that was taken for a name. */
const LONG_NUMBER = /^(?:\D*\d){6}/;

/** The same scanner, without the findings that score less, unless they are long numbers. */
export function atLeast(threshold: number, scanner: Scanner): Pick<Scanner, 'find'> {
  return {
    find: (passages) =>
      scanner
        .find(passages)
        .map((found, index) =>
          found.filter(
            ({ score, start, end }) => score >= threshold || LONG_NUMBER.test(passages[index]!.text.slice(start, end)),
          ),
        ),
  };
}

export const asFileName = (text: string): string => text.replace(/[/\\:*?"<>|]/g, '_');

/** Inspects a name after the file's content, so that what was found there is known. Returns the edited name. */
export function redactFileName(
  name: string | undefined,
  type: FileType,
  resultType: FileType,
  inspector: Inspector,
): string {
  const base = name?.split(/[/\\]/).at(-1) || `document.${type.extensions[0]}`;
  const extension = type.extensions.includes(extname(base).slice(1).toLowerCase()) ? extname(base) : '';
  let stem = base.slice(0, base.length - extension.length);

  // People join words in names with marks that the detector takes for part of one word.
  for (const joiners of [undefined, /_/g, /[_.+-]/g]) {
    const content = encoded(
      whole(stem, (edited) => (stem = edited)),
      asFileName,
    );
    const words = joiners ? stem.replace(joiners, ' ') : stem;
    const text = words.replace(/\[[^\]]*\]/g, (token) => (joiners ? ' '.repeat(token.length) : token));
    inspector.add({ content: { ...content, text }, place: { part: 'file name' } });
    inspector.flush();
  }
  return stem + (type === resultType ? extension : `.${resultType.extensions[0]}`);
}
