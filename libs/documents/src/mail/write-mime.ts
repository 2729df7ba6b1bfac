import libmime from 'libmime';
import libqp from 'libqp';
import { createHash } from 'node:crypto';
import { type Entity, FORWARDED, type Header, type Mailbox } from './entity.js';
import { NOWHERE } from './ids.js';

const LINE = 76;

/** A message made anew, in ASCII. Text is quoted-printable, and all else base64. */
export function writeMime(message: Entity): string {
  return written({ ...message, headers: [...message.headers, { name: 'MIME-Version', value: '1.0' }] });
}

function written(entity: Entity): string {
  const { type, charset, method, isAttached, fileName, contentId } = entity;
  const { body, encoding, boundary } = bodyOf(entity);
  const field = (value: string, params: Record<string, string | undefined>) =>
    libmime.buildHeaderValue({
      value,
      params: Object.fromEntries(Object.entries(params).filter((entry): entry is [string, string] => !!entry[1])),
    });
  const lines = [
    ...entity.headers.map(lineOf),
    `Content-Type: ${field(type, { charset, method, boundary })}`,
    encoding && `Content-Transfer-Encoding: ${encoding}`,
    (isAttached || fileName) &&
      `Content-Disposition: ${field(isAttached ? 'attachment' : 'inline', { filename: fileName })}`,
    contentId && `Content-ID: <${contentId.replace(/[<>\s]/g, '')}>`,
  ];
  return `${lines.flatMap((line) => (line ? libmime.foldLines(line, LINE) : [])).join('\r\n')}\r\n\r\n${body}`;
}

function bodyOf({ type, body = Buffer.alloc(0), children, isAttached }: Entity): {
  body: string;
  encoding?: string;
  boundary?: string;
} {
  if (children && type === FORWARDED) return { body: writeMime(children[0]!) };
  if (children) {
    const parts = children.map(written);
    const boundary = `=_${parts
      .reduce((hash, part) => hash.update(part), createHash('sha256'))
      .digest('hex')
      .slice(0, 24)}`;
    return { boundary, body: `${parts.map((part) => `--${boundary}\r\n${part}\r\n`).join('')}--${boundary}--\r\n` };
  }
  if (isAttached || !type.startsWith('text/'))
    return { encoding: 'base64', body: body.toString('base64').replace(/.{76}(?!$)/g, '$&\r\n') };
  const text = libqp.encode(Buffer.from(body.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1'));
  // In a mailbox such a line would begin a message.
  return { encoding: 'quoted-printable', body: libqp.wrap(text, LINE - 2).replace(/^From /gm, '=46rom ') };
}

function lineOf({ name, value }: Header): string {
  if (typeof value !== 'string') return `${name}: ${value.map(mailboxText).join(', ') || 'undisclosed-recipients:;'}`;
  return `${name}: ${libmime.encodeWords(value.replace(/\s+/g, ' '), 'Q', 52)}`;
}

function mailboxText({ name, address }: Mailbox): string {
  // A token stands as the local part, so that the header still parses.
  const isValid = /^[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+$/.test(address);
  const spec = isValid ? address : (address.replace(/^\[|\]$/g, '').replace(/[^\w*-]+/g, '_') || 'unknown') + NOWHERE;
  if (!name) return spec;
  const phrase = /^[ -~]*$/.test(name) ? `"${name.replace(/["\\]/g, '\\$&')}"` : libmime.encodeWord(name, 'B', 52);
  return `${phrase} <${spec}>`;
}
