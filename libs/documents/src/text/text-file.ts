import { isUtf8 } from 'node:buffer';
import { detect } from 'chardet';
import iconv from 'iconv-lite';
import type { EditableText } from '../core/editable-text.js';
import { Splices } from '../core/splices.js';
import { corrupt, DocumentError } from '../document-error.js';
import type { Write } from '../format.js';

const SAMPLE_BYTES = 65_536;
const CHUNK_CHARACTERS = 1 << 15;

export function decodeText(bytes: Buffer): { text: string; encoding: string; mark: string } {
  const encoding = isUtf8(bytes) ? 'utf8' : detect(bytes.subarray(0, SAMPLE_BYTES))?.replace('ASCII', 'windows-1252');
  if (!encoding || !iconv.encodingExists(encoding)) {
    throw new DocumentError('unsupported', 'The text is in an unknown encoding. Save it as UTF-8.');
  }
  // Node's own decoder gives a string of one byte a character where it can, which halves a large file in memory.
  const text = encoding === 'utf8' ? bytes.toString() : iconv.decode(bytes, encoding, { stripBOM: false });
  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  return { text: text.slice(mark.length), encoding, mark };
}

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
export function openTextFile(bytes: Buffer): { content: EditableText; splices: Splices; write: Write } {
  const { text, encoding, mark } = decodeText(bytes);
  if (isBinary(text)) throw corrupt('text file', 'it holds binary data');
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
