import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { escapeUTF8 } from 'entities';
import { Splices } from '../core/splices.js';
import { tooLarge } from '../document-error.js';
import { decodeText, encodingOf } from '../text/encoding.js';
import { XmlParser } from '../xml/xml-parser.js';
import type { ZipArchive } from './zip.js';

export const CONTENT_TYPES = '[Content_Types].xml';
const NAMESPACE = 'http://schemas.openxmlformats.org/package/2006';
const MAX_INDEX_BYTES = 32_000_000;

export interface Relationship {
  id: string;
  type: string;
  /** The last word of the type, which is the same in the strict and the transitional form. */
  kind: string;
  /** A part's name, or an address as it was written. */
  target: string;
  external: boolean;
}

/** The attributes of each element below the root of an index part. */
async function readIndex(zip: ZipArchive, name: string): Promise<Array<Record<string, string | undefined>>> {
  if (zip.sizeOf(name) > MAX_INDEX_BYTES) throw tooLarge('bytes in a list of parts', MAX_INDEX_BYTES);
  const records: Array<Record<string, string>> = [];
  const ignore = () => undefined;
  const parser = new XmlParser(
    new Splices(),
    {
      open: ({ attributes }) =>
        records.push(Object.fromEntries(attributes.map(({ name, value }) => [name, value.text]))),
      text: ignore,
      close: ignore,
      aside: ignore,
    },
    4,
  );
  const bytes = await zip.read(name);
  parser.write(decodeText(bytes, encodingOf(bytes, 'utf-8')).text);
  parser.end();
  return records.slice(1);
}

export function relationshipsName(partName: string): string {
  return posix.join(posix.dirname(partName), '_rels', `${posix.basename(partName)}.rels`);
}

/** The package's own relationships are those of the part called ''. */
export async function readRelationships(zip: ZipArchive, partName: string): Promise<Relationship[]> {
  if (!zip.has(relationshipsName(partName))) return [];
  return (await readIndex(zip, relationshipsName(partName))).map(({ Id = '', Type = '', Target = '', TargetMode }) => {
    const kind = posix.basename(Type);
    const external = TargetMode === 'External' || kind === 'hyperlink';
    const path = posix.resolve('/', posix.dirname(partName), Target.replaceAll('\\', '/')).slice(1);
    return { id: Id, type: Type, kind, external, target: external ? Target : zip.has(path) ? path : unescape(path) };
  });
}

export async function readContentTypes(zip: ZipArchive): Promise<(partName: string) => string> {
  const records = await readIndex(zip, CONTENT_TYPES);
  const types = new Map(records.map((r) => [(r.PartName ?? `.${r.Extension}`).toLowerCase(), r.ContentType]));
  return (name) =>
    types.get(`/${name.toLowerCase()}`) ?? types.get(posix.extname(name).toLowerCase()) ?? 'application/xml';
}

function indexPart(root: string, namespace: string, elements: Array<[string, Record<string, string>]>): Buffer {
  const body = elements.map(([name, attributes]) => {
    const pairs = Object.entries(attributes).map(([key, value]) => ` ${key}="${escapeUTF8(value)}"`);
    return `<${name}${pairs.join('')}/>`;
  });
  const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n';
  return Buffer.from(`${declaration}<${root} xmlns="${NAMESPACE}/${namespace}">${body.join('')}</${root}>`);
}

export function writeRelationships(partName: string, relationships: readonly Relationship[]): Buffer {
  const elements = relationships.map(({ id, type, target, external }): [string, Record<string, string>] => {
    const Target = external ? target : posix.relative(`/${posix.dirname(partName)}`, `/${target}`);
    const mode = external && !target.startsWith('#') && { TargetMode: 'External' };
    return ['Relationship', { Id: id, Type: type, Target, ...mode }];
  });
  return indexPart('Relationships', 'relationships', elements);
}

export function writeContentTypes(parts: ReadonlyArray<{ name: string; contentType: string }>): Buffer {
  return indexPart('Types', 'content-types', [
    ['Default', { Extension: 'rels', ContentType: 'application/vnd.openxmlformats-package.relationships+xml' }],
    ['Default', { Extension: 'xml', ContentType: 'application/xml' }],
    ...parts.map(({ name, contentType }): [string, Record<string, string>] => [
      'Override',
      { PartName: `/${name}`, ContentType: contentType },
    ]),
  ]);
}
