import iconv from 'iconv-lite';
import type { EditableText } from '../core/editable-text.js';
import { Splices } from '../core/splices.js';
import { corrupt } from '../document-error.js';
import type { Job } from '../format.js';
import { decodeText } from './encoding.js';

const CHUNK_CHARACTERS = 1 << 15;

/** A stray control character is common in text. A dozen close together are data that cannot be inspected. */
export function isBinary(text: string): boolean {
  let run = 0;
  let last = 0;
  for (const { index } of text.matchAll(/[\0-\cG\cN-\cZ]/g)) {
    run = index - last < 40 ? run + 1 : 1;
    last = index;
    if (run >= Math.min(12, 1 + text.length / 10)) return true;
  }
  return false;
}

/** A text file's content, and the function that writes it back in the same encoding. */
export function openTextFile(
  bytes: Buffer,
  { encoding = 'utf-8', removed }: Pick<Job, 'encoding' | 'removed'>,
): { content: EditableText; splices: Splices; write: () => Buffer } {
  const { text, mark } = decodeText(bytes, encoding);
  if (isBinary(text)) throw corrupt('text file', 'it holds binary data');
  if (text.includes('\ufffd') && !iconv.encode(mark + text, encoding).equals(bytes))
    removed(`bytes that are not valid ${encoding}`);
  const splices = new Splices();
  const write = () => {
    const splice = splices.splicer();
    const encoder = iconv.getEncoder(encoding);
    const chunks = [encoder.write(mark)];
    for (const chunk of chunksOf(text)) chunks.push(encoder.write(splice(chunk)));
    return Buffer.concat([...chunks, encoder.end() ?? Buffer.alloc(0)]);
  };
  return { content: splices.at(0, text), splices, write };
}

/** Small enough that the copies made of each die young. No character is cut in two. */
export function* chunksOf(text: string): Generator<string> {
  for (let start = 0, end; start < text.length; start = end) {
    end = start + CHUNK_CHARACTERS;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    yield text.slice(start, end);
  }
}
