import { withoutEncodedWords } from '../core/encoded-content.js';
import { DocumentError } from '../document-error.js';
import type { Format } from '../format.js';
import { openTextFile } from './text-file.js';

const ENCODED_MAIL = /^Content-Transfer-Encoding: *(?:base64|quoted-printable)|=\?[\w-]+\?[bq]\?[!->@-~]+\?=/im;

export const readText: Format = (bytes, job) => {
  const { content, write } = openTextFile(bytes, job);
  if (ENCODED_MAIL.test(content.text))
    throw new DocumentError(
      'unsupported',
      'The text holds encoded email, which would hide values. Send the messages themselves, as EML or mbox.',
    );
  job.inspect(withoutEncodedWords(content, job, { place: { part: 'encoded text' } }));
  return write;
};
