import { isUtf8 } from 'node:buffer';
import { detect } from 'chardet';
import iconv from 'iconv-lite';
import type { EditableText } from '../core/editable-text.js';
import { Splices } from '../core/splices.js';
import { DocumentError } from '../document-error.js';
import type { Write } from '../format.js';

const SAMPLE_BYTES = 65_536;
const CHUNK_CHARACTERS = 1 << 20;

export function decodeText(bytes: Buffer): { text: string; encoding: string; mark: string } {
  const encoding = isUtf8(bytes) ? 'utf8' : detect(bytes.subarray(0, SAMPLE_BYTES))?.replace('ASCII', 'windows-1252');
  if (!encoding || !iconv.encodingExists(encoding)) {
    throw new DocumentError('unsupported', 'The text is in an unknown encoding. Save it as UTF-8.');
  }
  const text = iconv.decode(bytes, encoding, { stripBOM: false });
  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  return { text: text.slice(mark.length), encoding, mark };
}

/** A text file's content, and the function that writes it back in the same encoding. */
export function openTextFile(bytes: Buffer): { content: EditableText; splices: Splices; write: Write } {
  const { text, encoding, mark } = decodeText(bytes);
  const splices = new Splices();
  const write = () => {
    const splice = splices.splicer();
    const encoder = iconv.getEncoder(encoding);
    const chunks = [encoder.write(mark)];
    for (let at = 0; at < text.length; at += CHUNK_CHARACTERS) {
      chunks.push(encoder.write(splice(text.slice(at, at + CHUNK_CHARACTERS))));
    }
    return Buffer.concat([...chunks, encoder.end() ?? Buffer.alloc(0)]);
  };
  return { content: splices.at(0, text), splices, write };
}
