import MsgReader, { type FieldsData } from '@kenjiuno/msgreader';
import iconv from 'iconv-lite';
import { corrupt } from '../document-error.js';
import type { Format } from '../format.js';
import { type Entity, FORWARDED, type Header } from './entity.js';
import { inspectMessage } from './inspect-message.js';
import { writeMime } from './write-mime.js';

const ASCII = 20127;

/** Outlook's own format, which comes back as EML. */
export const readMsg: Format = (bytes, job) => {
  let message: Entity;
  try {
    const { messageCodepage, internetCodepage } = open(bytes).getFileData();
    const reader = open(bytes, encodingOfPage(messageCodepage) ?? encodingOfPage(internetCodepage) ?? 'windows-1252');
    message = messageOf(reader.getFileData(), reader);
  } catch {
    throw corrupt('Outlook message');
  }
  job.removed("Outlook's own properties and rich text");
  const finish = inspectMessage(message, job, {});
  return () => {
    finish();
    return Buffer.from(writeMime(message));
  };
};

function open(bytes: Buffer, ansiEncoding?: string): MsgReader {
  const reader = new MsgReader(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
  reader.parserConfig = { ansiEncoding };
  return reader;
}

/** Outlook stores mail that travels as ISO-2022-JP in Shift_JIS. */
function encodingOfPage(page?: number): string | undefined {
  const name = page === 65001 ? 'utf-8' : page && page >= 50220 && page <= 50222 ? 'cp932' : `cp${page}`;
  return page !== ASCII && iconv.encodingExists(name) ? name : undefined;
}

function messageOf(fields: FieldsData, reader: MsgReader): Entity {
  if (fields.error) throw new Error(fields.error);
  const { body, bodyHtml, html, attachments = [] } = fields;
  const text = (type: string, content: string): Entity => ({
    headers: [],
    type,
    charset: 'utf-8',
    body: Buffer.from(content),
  });
  const plain = text('text/plain', body ?? '');
  const rich = bodyHtml
    ? text('text/html', bodyHtml)
    : html && {
        headers: [],
        type: 'text/html',
        charset: encodingOfPage(fields.internetCodepage),
        body: Buffer.from(html),
      };
  const content: Entity =
    rich && body ? { headers: [], type: 'multipart/alternative', children: [plain, rich] } : (rich ?? plain);
  const parts = attachments.map((attachment) => attachmentOf(attachment, reader));
  const whole = parts.length > 0 ? { type: 'multipart/mixed', children: [content, ...parts] } : content;
  return { ...whole, headers: headersOf(fields) };
}

function attachmentOf(fields: FieldsData, reader: MsgReader): Entity {
  if (fields.innerMsgContentFields)
    return {
      headers: [],
      type: FORWARDED,
      isAttached: true,
      children: [messageOf(fields.innerMsgContentFields, reader)],
    };
  // One that is only a link or an OLE object has no bytes, and is reported as unreadable.
  const bytes = fields.dataId === undefined ? Buffer.alloc(16) : Buffer.from(reader.getAttachment(fields).content);
  return {
    headers: [],
    type: 'application/octet-stream',
    fileName: fields.fileName ?? fields.fileNameShort ?? fields.name,
    contentId: fields.pidContentId,
    isAttached: !fields.attachmentHidden,
    body: bytes,
  };
}

function headersOf(fields: FieldsData): Header[] {
  const { senderName = '', senderSmtpAddress, senderEmail = '', recipients = [], headers = '' } = fields;
  // Inside an organization an address may be a directory path, which is not one and names its owner.
  const mailbox = (name = '', address = '') => ({ name, address: address.includes('@') ? address : '' });
  const recipientsOf = (kind: string) =>
    recipients
      .filter(({ recipType = 'to' }) => recipType === kind)
      .map((each) => mailbox(each.name, each.smtpAddress ?? each.email));
  const transported = (name: string) =>
    new RegExp(`^${name}:((?:.*\\r?\\n[ \\t])*.*)`, 'im').exec(headers)?.[1]?.trim();
  const all = {
    From: senderName || senderEmail ? [mailbox(senderName, senderSmtpAddress ?? senderEmail)] : [],
    To: recipientsOf('to'),
    Cc: recipientsOf('cc'),
    Bcc: recipientsOf('bcc'),
    Subject: fields.subject,
    Date: (fields.clientSubmitTime ?? fields.messageDeliveryTime)?.replace('GMT', '+0000'),
    'Message-ID': fields.messageId ?? transported('Message-ID'),
    'In-Reply-To': transported('In-Reply-To'),
    References: transported('References'),
  };
  return Object.entries(all).flatMap(([name, value]) => (value?.length ? { name, value } : []));
}
