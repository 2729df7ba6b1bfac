import iconv from 'iconv-lite';
import libmime from 'libmime';
import { isUtf8 } from 'node:buffer';
import { inspectName, withExtension } from '../archive/member-names.js';
import { whole } from '../core/editable-text.js';
import { withoutEncodedWords } from '../core/encoded-content.js';
import { anyOf, setOf } from '../core/patterns.js';
import { DocumentError } from '../document-error.js';
import type { Job, Place } from '../format.js';
import { inspectHtml } from '../html/read-html.js';
import { decodeText, encodingOf } from '../text/encoding.js';
import { isBinary } from '../text/text-file.js';
import { type Entity, FORWARDED, type Header } from './entity.js';
import { NOWHERE, opaqueId } from './ids.js';
import { UNKNOWN_TYPE } from './parse-mime.js';

const TEXT_HEADER = setOf(`subject thread-topic comments keywords organization importance x-priority list-id
  x-gmail-labels x-folder x-redacted-date`);
const ID_HEADER = /^(?:message-id|in-reply-to|references)$/i;
const MULTIPART = /^multipart\/(?:alternative|related)$/;
const SEALED = /^(?:multipart\/encrypted|application\/(?:x-)?(?:pkcs7|pgp)-.*)$/;
const REPORT = /^(?:message\/.*(?:status|notification|report)|text\/(?:rfc822-headers|enriched))$/;
const PGP_BLOCK = /^-----BEGIN PGP (MESSAGE|SIGNATURE|PUBLIC KEY BLOCK)-----[^]*?(?:-----END PGP \1-----|$(?![^]))/m;
const UUENCODED = /^begin(?:-base64)? \d{3} .*[^]*?(?:^(?:end|====)\s*$|$(?![^]))/m;
const QUOTED_PART = /^Content-Transfer-Encoding: *base64[^]*?\n\r?\n(?:[\w+/=]+\r?\n)+/m;
/** Files and ciphertext that stand in the text itself. One that is never closed runs to the end. */
const ARMOUR = anyOf([PGP_BLOCK, UUENCODED, QUOTED_PART], 'gm');
const NOTICE = 'A part that could not be inspected was removed here.';

/** Offers all that a message holds. Gives the function that puts the edits into it, once they have been made. */
export function inspectMessage(message: Entity, job: Job, place: Place): () => void {
  const finishers: Array<() => void> = [];

  function visit(entity: Entity, isMessage: boolean): void {
    entity.headers = isMessage ? entity.headers.filter((header) => inspectHeader(header, job, place)) : [];
    entity.contentId &&= opaqueId(entity.contentId);
    const { type, fileName, children } = entity;
    if (SEALED.test(type) || type === UNKNOWN_TYPE) {
      job.removed(
        type === UNKNOWN_TYPE ? 'parts of mail in an unknown encoding' : 'signatures and encrypted parts of mail',
      );
      return leaveOut(entity);
    }
    if (fileName) inspectName(fileName, job, place, (name) => (entity.fileName = name));
    if (children) {
      if (type !== FORWARDED && !MULTIPART.test(type)) entity.type = 'multipart/mixed';
      entity.charset = undefined;
      return children.forEach((child) => visit(child, type === FORWARDED));
    }
    const isBody = REPORT.test(type) || (/^text\/(?:plain|html)$/.test(type) && !fileName);
    if (isBody) inspectBody(entity);
    else inspectAttachment(entity);
  }

  function inspectBody(entity: Entity): void {
    let text = textOf(entity);
    if (text === undefined) {
      job.removed('parts of mail in an unknown encoding');
      return leaveOut(entity);
    }
    let result = () => text!;
    if (entity.type === 'text/html') {
      result = inspectHtml(text, job, { ...place, part: 'html' });
    } else {
      if (REPORT.test(entity.type)) [entity.type, text] = ['text/plain', libmime.decodeWords(text)];
      text = text.replace(ARMOUR, () => (job.removed('encoded or encrypted blocks in the text of mail'), NOTICE));
      const about = { place: { ...place, part: 'text' } };
      job.inspect(
        withoutEncodedWords(
          whole(text, (edited) => (text = edited)),
          job,
          about,
        ),
        about,
      );
    }
    [entity.charset, entity.body] = ['utf-8', undefined];
    finishers.push(() => (entity.body = Buffer.from(result())));
  }

  function inspectAttachment(entity: Entity): void {
    const { body, fileName, type } = entity;
    const charset = charsetOf(entity);
    const input = { bytes: body!, name: fileName, mediaType: charset ? `${type}; charset=${charset}` : type };
    job.member(input, { ...place, member: fileName ?? type }, (redacted) => {
      if (!redacted) return leaveOut(entity);
      const { bytes, mediaType, encoding, extension } = redacted;
      // A message in base64 may not be called one.
      Object.assign(entity, {
        body: bytes,
        charset: encoding,
        type: mediaType === FORWARDED ? 'application/octet-stream' : mediaType,
      });
      entity.isAttached ||= encoding !== undefined && fileName !== undefined;
      entity.fileName &&= withExtension(entity.fileName, extension);
    });
  }

  visit(message, true);
  return () => finishers.forEach((finish) => finish());
}

function leaveOut(entity: Entity): void {
  const notice = { type: 'text/plain', charset: 'utf-8', body: Buffer.from(NOTICE) };
  Object.assign(entity, { ...notice, children: undefined, fileName: undefined, isAttached: false, method: undefined });
}

/** Mail programs put ASCII and UTF-8 on text that is neither, and some make names up. */
function charsetOf({ charset = '', body }: Entity): string | undefined {
  const isBelied = /^(?:us-)?ascii$/i.test(charset) || (/^utf-?8$/i.test(charset) && !isUtf8(body!));
  return !isBelied && iconv.encodingExists(charset) ? charset : undefined;
}

function textOf(entity: Entity): string | undefined {
  const body = entity.body!;
  try {
    // This one switches scripts with escapes, so it passes for ASCII.
    const text = body.includes('\x1b$B')
      ? new TextDecoder('iso-2022-jp').decode(body)
      : decodeText(body, encodingOf(body, charsetOf(entity))).text;
    return isBinary(text) ? undefined : text;
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    return /^utf-?8$/i.test(entity.charset ?? '') ? body.toString() : undefined;
  }
}

/** Returns whether the header stays. */
function inspectHeader(header: Header, job: Job, where: Place): boolean {
  const { name, value } = header;
  const place = { ...where, part: name };
  if (typeof value !== 'string') {
    for (const mailbox of value) {
      job.inspect(
        whole(mailbox.name, (edited) => (mailbox.name = edited)),
        { place, contexts: ['full name'] },
      );
      if (mailbox.address.endsWith(NOWHERE)) continue;
      job.inspect(
        whole(mailbox.address, (edited) => (mailbox.address = edited)),
        { place, contexts: ['email'] },
      );
    }
  } else if (ID_HEADER.test(name)) {
    header.value = (value.match(/<[^<>]+>/g) ?? [value]).map((id) => `<${opaqueId(id)}>`).join(' ');
  } else if (/^date$/i.test(name)) {
    // A token is no date, and some programs refuse a message whose Date is none.
    const put = (edited: string) =>
      Object.assign(header, {
        name: edited.includes('[') || Number.isNaN(Date.parse(edited)) ? 'X-Redacted-Date' : name,
        value: edited,
      });
    job.inspect(whole(value, put), { place });
  } else if (TEXT_HEADER.has(name.toLowerCase())) {
    job.inspect(
      whole(value, (edited) => (header.value = edited)),
      { place },
    );
  } else {
    job.removed('routing headers, signatures and other headers of mail programs');
    return false;
  }
  return true;
}
