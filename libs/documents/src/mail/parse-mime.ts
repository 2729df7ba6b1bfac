import { type MimeNode, Splitter, type SplitterChunk } from '@zone-eu/mailsplit';
import iconv from 'iconv-lite';
import libmime from 'libmime';
import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { addressParser } from 'postal-mime';
import { corrupt, tooLarge } from '../document-error.js';
import { ADDRESS_HEADER, type Entity, FORWARDED, type Header } from './entity.js';

const MAX_FORWARDS = 30;
const OBSOLETE_TRANSFER = /uue|binhex|yenc/;
export const UNKNOWN_TYPE = 'application/x-unknown';

export async function parseMime(bytes: Buffer, forwards = 0): Promise<Entity> {
  if (forwards > MAX_FORWARDS) throw tooLarge('messages inside messages', MAX_FORWARDS);
  const bodies = new Map<MimeNode, Buffer[]>();
  const splitter = new Splitter({ ignoreEmbedded: true });
  splitter.end(bytes.subarray(bytes.toString('hex', 0, 3) === 'efbbbf' ? 3 : 0));
  try {
    for await (const chunk of splitter as AsyncIterable<SplitterChunk>) {
      if (chunk.type === 'node') bodies.set(chunk, []);
      else if (chunk.type === 'body' || chunk.node.multipart) bodies.get(chunk.node)?.push(chunk.value);
    }
  } catch {
    throw corrupt('message', 'it has too many parts or too long a header');
  }
  const entities = new Map<MimeNode | false, Entity>();
  const parents = new Set([...bodies.keys()].map(({ parentNode }) => parentNode));
  for (const [node, chunks] of bodies) {
    const entity = await entityOf(node, parents.has(node) ? undefined : Buffer.concat(chunks), forwards);
    entities.set(node, entity);
    entities.get(node.parentNode)?.children?.push(entity);
  }
  return [...entities.values()][0] ?? { headers: [], type: 'text/plain', body: Buffer.alloc(0) };
}

async function entityOf(node: MimeNode, raw: Buffer | undefined, forwards: number): Promise<Entity> {
  const lines = node.headers ? node.headers.getList() : [];
  const first = (name: string) => (node.headers && node.headers.getFirst(name)) || '';
  const entity: Entity = {
    headers: lines.flatMap(({ key, line }) => (/^(?:content-|mime-version$)/.test(key) ? [] : headerOf(line))),
    type: /^[\w.+-]+\/[\w.+-]+$/.test(node.contentType || '') ? (node.contentType as string) : 'text/plain',
    charset: node.charset || undefined,
    method: /\bmethod="?([a-z]+)/i.exec(first('content-type'))?.[1],
    isAttached: node.disposition === 'attachment',
    fileName: node.filename || undefined,
    contentId: first('content-id') || undefined,
  };
  if (!raw) return { ...entity, children: [] };
  // A multipart whose boundary never comes may hide parts that are still encoded.
  if (node.multipart || OBSOLETE_TRANSFER.test(node.encoding || ''))
    return { ...entity, type: UNKNOWN_TYPE, body: raw };
  // Programs misspell these, and make up other names for no encoding at all.
  node.encoding = /base-?64/.test(node.encoding || '')
    ? 'base64'
    : /quoted/.test(node.encoding || '') && 'quoted-printable';
  const body = node.encoding ? await buffer(node.getDecoder().end(raw)) : raw;
  const isInDigest = node.parentNode && node.parentNode.multipart === 'digest' && !first('content-type');
  if (entity.type === FORWARDED || isInDigest)
    return { ...entity, type: FORWARDED, children: [await parseMime(body, forwards + 1)] };
  if (!node.flowed) return { ...entity, body };
  return { ...entity, body: Buffer.from(libmime.decodeFlowed(body.toString('latin1'), node.delSp), 'latin1') };
}

function headerOf(line: string): Header {
  const bytes = Buffer.from(line, 'latin1');
  const text = iconv.decode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252').replace(/\s*\n\s*/g, ' ');
  const [, name = '', value = ''] = /^([^:]*?)\s*:\s*(.*)/s.exec(text) ?? [];
  if (!ADDRESS_HEADER.test(name)) return { name, value: libmime.decodeWords(value).trim() };
  const mailboxes = addressParser(value, { flatten: true });
  return { name, value: mailboxes.map(({ name, address = '' }) => ({ name: libmime.decodeWords(name), address })) };
}
