import { extname } from 'node:path';
import { DocumentError } from '../document-error.js';
import type { DocumentInput } from '../format.js';
import { legacyFormatOf } from '../legacy/identify-legacy.js';
import { DEFAULT_LIMITS, type Limits } from '../limits.js';
import { mailFormatOf } from '../mail/looks-like-mail.js';
import { forbidden, isPage, refuseActiveLabels, refuseActiveText, refuseSvg } from './active-content.js';
import { FILE_TYPES, type FileType, fileType } from './file-types.js';
import { signatureOf } from './signatures.js';

const HEAD_BYTES = 16_384;
/** Text formats whose own escapes would hide values from a plain reading. */
const UNREADABLE_TEXT = /^\s*(?:\{\\rtf|%!PS)/m;

/** Declared types that say nothing of a file, or that its content may still bear out. */
const VAGUE_TYPE = /^$|^(?:text|image)\/|octet-stream|download|binary|unknown|zip|pdf|\+(?:json|xml)$/;

type Labels = Omit<DocumentInput, 'bytes'>;

/** Refuses a file that its name and declared type alone rule out. */
export function checkLabels(labels: Labels): void {
  const { byName, byHeader, declared } = readLabels(labels);
  if (!byName && !byHeader && !VAGUE_TYPE.test(declared))
    throw unsupported('its declared type is not one that can be redacted');
}

function readLabels({ name = '', mediaType = '', takesActive }: Labels) {
  const extension = extname(name.replace(/[\s.]+$/, ''))
    .slice(1)
    .toLowerCase();
  const declared = mediaType.split(';')[0]!.trim().toLowerCase();
  // A name may end in an email address.
  if (!takesActive) refuseActiveLabels(/@[\w.-]+\.com$/i.test(name) ? '' : extension, declared);
  const byName = FILE_TYPES.find((type) => type.extensions.includes(extension));
  return { byName, byHeader: FILE_TYPES.find((type) => type.mediaTypes.includes(declared)), declared };
}

export function charsetOf(mediaType = ''): string | undefined {
  return /;\s*charset\s*=\s*"?([^\s";]+)/i.exec(mediaType)?.[1];
}

/** The media type of a file of this type, with the charset that its sender declared. */
export function mediaTypeOf({ mediaTypes, encoding }: FileType, declared?: string): string {
  return encoding && charsetOf(declared) ? `${mediaTypes[0]}; charset=${encoding}` : mediaTypes[0];
}

export async function identify(
  { bytes, ...labels }: DocumentInput,
  limits: Limits = DEFAULT_LIMITS,
): Promise<FileType> {
  const { byName, byHeader } = readLabels(labels);
  const actual = await typeOfContent(bytes, [byName, byHeader], limits.parts, labels);
  if (byName && byName.family !== actual.family) throw mislabelled('name', byName, actual);
  // Servers call any file text/plain, and Windows calls CSV an Excel file.
  const isLoose = byHeader?.format === 'text' || byHeader?.format === 'zip' || (byHeader?.convertsTo && byName);
  if (byHeader && byHeader.family !== actual.family && !isLoose) throw mislabelled('declared type', byHeader, actual);
  return actual;
}

/** Mail programs and people label files carelessly, so where the labels are wrong, the content decides. */
export function identifyMember({ bytes, ...labels }: DocumentInput, limits: Limits): Promise<FileType> {
  return identify({ bytes, ...labels, takesActive: true }, limits).catch((error: unknown) => {
    if (!(error instanceof DocumentError) || error.code !== 'mislabelled') throw error;
    return identify({ bytes, takesActive: true }, limits);
  });
}

async function typeOfContent(
  bytes: Buffer,
  labels: Array<FileType | undefined>,
  maxParts: number,
  given: Labels,
): Promise<FileType> {
  if (bytes.length === 0 && labels.some((label) => label && label.family !== 'text'))
    throw new DocumentError('corrupt', 'The file is empty.');
  const signature = signatureOf(bytes);
  if (signature === 'executable') throw forbidden('its content is an executable');
  if (!signature) return typeOfText(bytes, labels, given);
  if (signature === 'heic') throw unsupported('it is a HEIC picture. Export it as JPEG');
  let format = signature;
  if (signature === 'zip')
    format = (await (await import('../office/identify-office.js')).formatOfZip(bytes, maxParts)) ?? '';
  if (signature === 'compound') format = legacyFormatOf(bytes, labels.find(Boolean)?.format) ?? '';
  const type = fileType(format);
  if (!type) throw unsupported('it is an archive, a package or a binary file of another kind');
  return type;
}

async function typeOfText(
  bytes: Buffer,
  labels: Array<FileType | undefined>,
  { mediaType, takesActive }: Labels,
): Promise<FileType> {
  // Each part of a message has an encoding of its own.
  const mail =
    mailFormatOf(bytes) ?? labels.find((label) => label?.format === 'eml' || label?.format === 'mbox')?.format;
  if (mail) return fileType(mail)!;
  const charset = charsetOf(mediaType);
  const { isBinary } = await import('../text/text-file.js');
  const { decodeText, encodingOf, statedEncoding } = await import('../text/encoding.js');
  // Only its ASCII matters here.
  const head = decodeText(bytes.subarray(0, HEAD_BYTES), statedEncoding(bytes, charset) ?? 'utf-8').text;
  if (isBinary(head)) {
    const claimed = labels.find((label) => label && label.family !== 'text');
    if (claimed)
      throw new DocumentError('corrupt', `The file is corrupt or mislabelled: it is not ${describe(claimed)}.`);
    throw unsupported('it is a binary file, or UTF-16 text that needs --encoding or a charset in its media type');
  }
  const labelled = labels.find((label) => label?.family === 'text' && label.format !== 'text') ?? labels[0];
  let format = labelled?.family === 'text' ? labelled.format : 'text';
  if (!labelled && /^\s*<\?xml\s/.test(head)) format = 'xml';
  if (!labelled && /^\s*(?:\[\s*)*\{\s*"[^"\n]*"\s*:/.test(head)) format = 'json';
  if (format === 'xml' && /<!DOCTYPE[^>]*\/\/DTD DITA|DITAArchVersion/.test(head)) format = 'dita';
  if (format === 'text' && /^BEGIN:V(?:CALENDAR|CARD)/i.test(head)) format = /^BEGIN:VCARD/i.test(head) ? 'vcf' : 'ics';
  if (takesActive) refuseSvg(head);
  else refuseActiveText(head, format);
  if (isPage(head, format)) format = 'html';
  if (format === 'text' && UNREADABLE_TEXT.test(head)) throw unsupported('it is RTF or PostScript');
  return { ...fileType(format)!, encoding: encodingOf(bytes, charset) };
}

function describe({ format, family }: FileType): string {
  return family === 'text' ? 'text' : format.toUpperCase();
}

function mislabelled(label: string, claimed: FileType, actual: FileType): DocumentError {
  const message = `The file is mislabelled: its ${label} says ${claimed.format.toUpperCase()}, but its content is ${describe(actual)}.`;
  return new DocumentError('mislabelled', message);
}

function unsupported(cause: string): DocumentError {
  const supported =
    'PDF, Word, Excel, PowerPoint, PNG, JPEG, TIFF, WebP, GIF, text, Markdown, CSV, JSON, XML, DITA, EML, mbox, MSG, ZIP or gzip';
  return new DocumentError('unsupported', `Unsupported file type: ${cause}. Send ${supported}.`);
}
