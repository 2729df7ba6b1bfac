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
}

const text = async () => (await import('../text/read-text.js')).readText;
const markdown = async () => (await import('../markdown/read-markdown.js')).readMarkdown;
const csv = async () => (await import('../csv/read-csv.js')).readCsv;
const json = async () => (await import('../json/read-json.js')).readJson;
const xml = async () => (await import('../xml/read-xml.js')).readXml;
const dita = async () => (await import('../xml/read-xml.js')).readDita;

function type(format: string, family: string, load: FileType['load'], mediaTypes: string, others = ''): FileType {
  const [mediaType = '', ...aliases] = mediaTypes.split(' ');
  const [extension = '', ...extensions] = (others || format).split(' ');
  return { format, family, load, mediaTypes: [mediaType, ...aliases], extensions: [extension, ...extensions] };
}

export const FILE_TYPES: readonly FileType[] = [
  type('text', 'text', text, 'text/plain', 'txt text log'),
  type('markdown', 'text', markdown, 'text/markdown text/x-markdown', 'md markdown'),
  type('csv', 'text', csv, 'text/csv application/csv'),
  type('tsv', 'text', csv, 'text/tab-separated-values'),
  type('json', 'text', json, 'application/json text/json'),
  type('jsonl', 'text', json, 'application/x-ndjson application/jsonl', 'jsonl ndjson'),
  type('xml', 'text', xml, 'application/xml text/xml'),
  type('dita', 'text', dita, 'application/dita+xml', 'dita ditamap bookmap ditaval'),
];

export const SUPPORTED_MEDIA_TYPES: readonly string[] = FILE_TYPES.map(({ mediaTypes }) => mediaTypes[0]);

export function fileType(format: string): FileType | undefined {
  return FILE_TYPES.find((candidate) => candidate.format === format);
}
