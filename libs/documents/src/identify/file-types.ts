import type { Format } from '../format.js';

export interface FileType {
  format: string;
  /** Types of one family hold the same kind of bytes, so only a label tells them apart. */
  family: string;
  /** The first is the one that results carry. */
  mediaTypes: readonly [string, ...string[]];
  extensions: readonly [string, ...string[]];
  load(): Promise<Format>;
  /** The format of the result, where it differs. */
  convertsTo?: string;
  /** Of a text file that has been identified. */
  encoding?: string;
  /** Its result is in UTF-8, whatever it came in. */
  writesUtf8?: boolean;
}

const pdf = async () => (await import('../pdf/read-pdf.js')).readPdf;
const image = async () => (await import('../image/read-image.js')).readImage;
const office = async () => (await import('../office/read-office.js')).readOffice;
const legacy = (format: 'doc' | 'xls' | 'ppt') => async () =>
  (await import('../legacy/read-legacy.js')).readLegacy(format);
const text = async () => (await import('../text/read-text.js')).readText;
const markdown = async () => (await import('../markdown/read-markdown.js')).readMarkdown;
const csv = async () => (await import('../csv/read-csv.js')).readCsv;
const json = async () => (await import('../json/read-json.js')).readJson;
const xml = async () => (await import('../xml/read-xml.js')).readXml;
const dita = async () => (await import('../xml/read-xml.js')).readDita;
const eml = async () => (await import('../mail/read-mail.js')).readEml;
const mbox = async () => (await import('../mail/read-mail.js')).readMbox;
const msg = async () => (await import('../mail/read-msg.js')).readMsg;
const cards = async () => (await import('../mail/read-cards.js')).readCards;
const html = async () => (await import('../html/read-html.js')).readHtml;
const zip = async () => (await import('../archive/read-archive.js')).readZip;
const gzip = async () => (await import('../archive/read-archive.js')).readGzip;

function type(format: string, family: string, load: FileType['load'], mediaTypes: string, others = ''): FileType {
  const [mediaType = '', ...aliases] = mediaTypes.split(' ');
  const [extension = '', ...extensions] = (others || format).split(' ');
  return { format, family, load, mediaTypes: [mediaType, ...aliases], extensions: [extension, ...extensions] };
}

const OPEN_XML = 'application/vnd.openxmlformats-officedocument';

export const FILE_TYPES: readonly FileType[] = [
  type('pdf', 'pdf', pdf, 'application/pdf application/x-pdf'),
  type('docx', 'word', office, `${OPEN_XML}.wordprocessingml.document`),
  type('dotx', 'word', office, `${OPEN_XML}.wordprocessingml.template`),
  type('docm', 'word', office, 'application/vnd.ms-word.document.macroenabled.12'),
  type('xlsx', 'excel', office, `${OPEN_XML}.spreadsheetml.sheet`),
  type('xltx', 'excel', office, `${OPEN_XML}.spreadsheetml.template`),
  type('xlsm', 'excel', office, 'application/vnd.ms-excel.sheet.macroenabled.12'),
  type('pptx', 'powerpoint', office, `${OPEN_XML}.presentationml.presentation`),
  type('ppsx', 'powerpoint', office, `${OPEN_XML}.presentationml.slideshow`),
  type('potx', 'powerpoint', office, `${OPEN_XML}.presentationml.template`),
  type('pptm', 'powerpoint', office, 'application/vnd.ms-powerpoint.presentation.macroenabled.12'),
  { ...type('doc', 'doc', legacy('doc'), 'application/msword'), convertsTo: 'docx' },
  { ...type('xls', 'xls', legacy('xls'), 'application/vnd.ms-excel'), convertsTo: 'xlsx' },
  { ...type('ppt', 'ppt', legacy('ppt'), 'application/vnd.ms-powerpoint'), convertsTo: 'pptx' },
  type('png', 'png', image, 'image/png'),
  type('jpeg', 'jpeg', image, 'image/jpeg image/jpg image/pjpeg', 'jpg jpeg jpe jfif'),
  type('tiff', 'tiff', image, 'image/tiff', 'tiff tif'),
  type('webp', 'webp', image, 'image/webp'),
  type('gif', 'gif', image, 'image/gif'),
  type('text', 'text', text, 'text/plain', 'txt text log'),
  type('markdown', 'text', markdown, 'text/markdown text/x-markdown', 'md markdown'),
  type('csv', 'text', csv, 'text/csv application/csv'),
  type('tsv', 'text', csv, 'text/tab-separated-values'),
  type('json', 'text', json, 'application/json text/json'),
  type('jsonl', 'text', json, 'application/x-ndjson application/jsonl', 'jsonl ndjson'),
  type('xml', 'text', xml, 'application/xml text/xml'),
  type('dita', 'text', dita, 'application/dita+xml', 'dita ditamap bookmap ditaval'),
  type('eml', 'text', eml, 'message/rfc822'),
  type('mbox', 'text', mbox, 'application/mbox'),
  { ...type('msg', 'msg', msg, 'application/vnd.ms-outlook'), convertsTo: 'eml' },
  { ...type('ics', 'text', cards, 'text/calendar application/ics', 'ics vcs'), writesUtf8: true },
  { ...type('vcf', 'text', cards, 'text/vcard text/x-vcard'), writesUtf8: true },
  { ...type('html', 'text', html, 'text/html', 'html htm xhtml'), writesUtf8: true },
  type('zip', 'zip', zip, 'application/zip'),
  type('gzip', 'gzip', gzip, 'application/gzip application/x-gzip', 'gz'),
];

export const SUPPORTED_MEDIA_TYPES: readonly string[] = FILE_TYPES.flatMap(({ format, mediaTypes }) =>
  format === 'html' ? [] : mediaTypes[0],
);

export function fileType(format: string): FileType | undefined {
  return FILE_TYPES.find((candidate) => candidate.format === format);
}
