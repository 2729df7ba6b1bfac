import { DocumentError } from '../document-error.js';

const MAIN_STREAMS = {
  msg: ['__properties_version1.0'],
  doc: ['WordDocument'],
  ppt: ['PowerPoint Document'],
  xls: ['Workbook', 'Book'],
};

/** The old Office format of a compound file. One may hold another, so the one that it claims to be is tried first. */
export function legacyFormatOf(bytes: Buffer, claimed?: string): string | undefined {
  const hasStream = (name: string) => {
    const entry = Buffer.from(`${name}\0`, 'utf16le');
    let at = bytes.indexOf(entry);
    // Directory entries take 128 bytes each, and begin with their names.
    while (at >= 0 && at % 128 !== 0) at = bytes.indexOf(entry, at + 1);
    return at >= 0;
  };
  if (hasStream('EncryptedPackage')) {
    throw new DocumentError(
      'unsupported',
      'The Office file is encrypted. Save a copy without a password and send that.',
    );
  }
  const formats = Object.entries(MAIN_STREAMS)
    .filter(([, streams]) => streams.some(hasStream))
    .map(([format]) => format);
  return formats.find((format) => format === claimed) ?? formats[0];
}
