import { withoutEncodedWords } from '../core/encoded-content.js';
import type { Format } from '../format.js';
import { openTextFile } from './text-file.js';

export const readText: Format = (bytes, job) => {
  const { content, write } = openTextFile(bytes, job);
  job.inspect(withoutEncodedWords(content, job, { place: { part: 'encoded text' } }));
  return write;
};
