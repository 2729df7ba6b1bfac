import { posix } from 'node:path';
import { TextDecoder } from 'node:util';
import iconv from 'iconv-lite';
import { whole } from '../core/editable-text.js';
import { uri } from '../core/encoded-content.js';
import { corrupt } from '../document-error.js';
import type { Format, Job } from '../format.js';
import { signatureOf } from '../identify/signatures.js';
import { XmlParser } from '../xml/xml-parser.js';
import { Names } from './names.js';
import {
  CONTENT_TYPES,
  readContentTypes,
  readRelationships,
  type Relationship,
  relationshipsName,
  writeContentTypes,
  writeRelationships,
} from './package-index.js';
import { DECLARING_PARTS, describeRemoved, EMBEDDED_PARTS, LINKS, neutralName, XML_PARTS } from './part-kinds.js';
import { inspectText, PartReader } from './part-reader.js';
import { SheetReader, Workbook } from './sheet-reader.js';
import { writeZip, ZipArchive, type ZipContent } from './zip.js';

/** One grey pixel, to stand where a picture could not be inspected. */
const PLACEHOLDER = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGO4CwAA3wDeKXlwtgAAAABJRU5ErkJggg==',
  'base64',
);

const CHUNKS_PER_SIGN_OF_LIFE = 16;

interface Part {
  /** Its name in the file that is read, and in the one that is written. */
  source: string;
  name: string;
  contentType: string;
  /** The relationship that first led to it. */
  via: Pick<Relationship, 'id' | 'kind'>;
  links: Link[];
  reader?: PartReader;
  /** Of an embedded file, once it is redacted. */
  bytes?: Buffer;
}

interface Link extends Relationship {
  part?: Part;
}

/** DOCX, XLSX and PPTX. The result holds only the parts that are linked to and understood, under new indexes. */
export const readOffice: Format = async (bytes, job) => {
  const zip = await ZipArchive.open(bytes, job.limits.parts);
  const [root, ...parts] = await findParts(zip, job);
  const main = parts.find(({ via }) => via.kind === 'officeDocument');
  if (!main) throw corrupt('Office file', 'its main part is missing');
  const workbook = /spreadsheetml|ms-excel/.test(main.contentType) ? new Workbook() : undefined;
  const names = new Names(job);

  const xmlParts = parts.filter(({ via }) => XML_PARTS.has(via.kind)).sort((a, b) => readingOrder(a) - readingOrder(b));
  for (const [index, part] of xmlParts.entries()) {
    const sheet = part.via.kind === 'worksheet' ? workbook?.sheetNames.get(part.via.id) : undefined;
    const place = sheet ? { sheet } : { part: part.name };
    const doubtful = new Set(part.links.filter(mayGo).map(({ id }) => id));
    const context = { job, names, kind: part.via.kind, place, doubtful };
    part.reader = workbook ? new SheetReader(context, workbook) : new PartReader(context);
    const parser = new XmlParser(part.reader.splices, part.reader, job.limits.nesting);
    let chunks = 0;
    for await (const { text } of textOf(zip, part)) {
      // A small file may unpack to a part that takes many minutes, so the last step is repeated as a sign of life.
      if (++chunks % CHUNKS_PER_SIGN_OF_LIFE === 0) job.progress(index, xmlParts.length);
      parser.write(text);
    }
    parser.end();
    for (const link of part.links.filter(({ external, kind }) => external && LINKS.has(kind))) {
      inspectText(job, uri(whole(link.target, (edited) => (link.target = edited))), { place });
    }
    job.progress(index + 1, xmlParts.length);
  }
  for (const string of workbook?.strings.unused() ?? [])
    inspectText(job, string, { place: { part: 'unused strings' } });
  for (const part of parts.filter(({ via }) => EMBEDDED_PARTS.has(via.kind)))
    embed(part, await zip.read(part.source), job);

  return () => {
    names.rename();
    const kept = parts.filter((part) => part.reader ?? part.bytes);
    const entries: Array<[string, ZipContent]> = [[CONTENT_TYPES, writeContentTypes(kept)]];
    for (const part of [root, ...kept]) {
      const links = part.links.filter(survives).map((link) => ({ ...link, target: link.part?.name ?? link.target }));
      const ids = new Set(links.map(({ id }) => id));
      part.reader?.finish((id) => !ids.has(id));
      if (part !== root) entries.push([part.name, part.bytes ?? edited(zip, part)]);
      if (links.length > 0) entries.push([relationshipsName(part.name), writeRelationships(part.name, links)]);
    }
    return writeZip(entries);
  };
};

/** The package itself, and then every part that it leads to by relationships of known kinds. */
async function findParts(zip: ZipArchive, job: Job): Promise<[Part, ...Part[]]> {
  const contentTypeOf = await readContentTypes(zip);
  const root: Part = { source: '', name: '', contentType: '', via: { id: '', kind: '' }, links: [] };
  const parts = new Map([['', root]]);
  for (const part of parts.values()) {
    if (EMBEDDED_PARTS.has(part.via.kind)) continue;
    job.unpacked(zip.sizeOf(relationshipsName(part.source)));
    part.links = await readRelationships(zip, part.source);
    for (const link of part.links) {
      const { kind, target, external } = link;
      const isKnown = external ? LINKS.has(kind) && part !== root : XML_PARTS.has(kind) || EMBEDDED_PARTS.has(kind);
      if (!isKnown) job.removed(describeRemoved(kind));
      if (!isKnown || external || !zip.has(target)) continue;
      if (!parts.has(target.toLowerCase())) {
        job.unpacked(zip.sizeOf(target));
        const name = neutralName(target, kind, parts.size);
        parts.set(target.toLowerCase(), {
          source: target,
          name,
          contentType: contentTypeOf(target),
          via: link,
          links: [],
        });
      }
      link.part = parts.get(target.toLowerCase());
    }
  }
  root.links = root.links.filter(({ external }) => !external);
  return [root, ...[...parts.values()].slice(1)];
}

function readingOrder({ via }: Part): number {
  return DECLARING_PARTS.includes(via.kind) ? DECLARING_PARTS.indexOf(via.kind) : DECLARING_PARTS.length;
}

function survives({ external, kind, part }: Link): boolean {
  return external ? LINKS.has(kind) : Boolean(part?.reader ?? part?.bytes);
}

function mayGo({ external, kind, part }: Link): boolean {
  if (external) return !LINKS.has(kind);
  return !part || (EMBEDDED_PARTS.has(kind) && (kind !== 'image' || part.contentType.includes('svg')));
}

function embed(part: Part, bytes: Buffer, job: Job): void {
  // The part's content type is what Office goes by. A picture that is not binary is SVG, and cannot be inspected.
  const isPicture = part.via.kind === 'image';
  const input = isPicture || signatureOf(bytes) ? { bytes } : { bytes, mediaType: part.contentType };
  job.embed(
    isPicture && !signatureOf(bytes) ? { bytes, mediaType: 'image/png' } : input,
    { part: part.name },
    (redacted) => {
      part.bytes = redacted;
      // An SVG only doubles a PNG, which stays.
      if (redacted || !isPicture || part.contentType.includes('svg')) return;
      Object.assign(part, { bytes: PLACEHOLDER, contentType: 'image/png', name: `${part.name.replace('.', '_')}.png` });
    },
  );
}

/** A part's text in chunks, since a sheet can unpack to more than fits in memory. */
async function* textOf(zip: ZipArchive, { source }: Part): AsyncGenerator<{ text: string; encoding: string }> {
  if (posix.extname(source) === '.vml') {
    // Excel writes its VML as HTML rather than as XML.
    const text = (await zip.read(source))
      .toString()
      .replaceAll('<br>', '<br/>')
      .replace(/<!\[(?:end)?if[^\]]*\]>/g, '');
    yield { text, encoding: 'utf8' };
    return;
  }
  let encoding: string | undefined;
  let decoder: TextDecoder | undefined;
  for await (const chunk of zip.chunks(source)) {
    encoding ??= { 0xff: 'utf-16le', 0xfe: 'utf-16be' }[chunk[0]!] ?? 'utf-8';
    decoder ??= new TextDecoder(encoding, { ignoreBOM: true });
    yield { text: decoder.decode(chunk, { stream: true }), encoding };
  }
}

async function* edited(zip: ZipArchive, part: Part): AsyncGenerator<Buffer> {
  const splice = part.reader!.splices.splicer();
  for await (const { text, encoding } of textOf(zip, part)) yield Buffer.from(iconv.encode(splice(text), encoding));
}
