import iconv from 'iconv-lite';
import { DocumentError } from '../document-error.js';
import { signatureOf } from '../identify/signatures.js';
import { decodeText, encodingOf, statedEncoding } from './encoding.js';
import { isBinary } from './text-file.js';

export function openText(bytes: Buffer, charset?: string) {
  // Packed formats and UTF-16 can pass for other text, and would go through with their personal data unseen.
  if (signatureOf(bytes) || isBinary(decodeText(bytes, statedEncoding(bytes, charset) ?? 'utf-8').text))
    throw new DocumentError(
      'unsupported',
      'It is not text. Name other formats as files, and give --encoding for UTF-16 without a byte order mark.',
    );
  const encoding = encodingOf(bytes, charset);
  const { text, mark } = decodeText(bytes, encoding);
  return { text, encode: (edited: string) => Buffer.from(iconv.encode(mark + edited, encoding)) };
}
