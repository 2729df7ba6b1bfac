import type { Settings } from '@blotter/config';
import { invalid } from '@blotter/errors';
import type { FilePart, Message } from '@blotter/tasks';
import type { Endpoint } from './endpoints';

/** Refuses a message that is past a limit of its endpoint. */
export function checkLimits({ parts }: Message, endpoint: Endpoint, settings: Settings): void {
  if (parts.filter(({ kind }) => kind === 'file').length > settings.maxFiles) {
    throw invalid(`message.parts has more than ${settings.maxFiles} files. Send the rest in another message.`);
  }
  if (parts.length > settings.maxParts)
    throw invalid(`message.parts has more than ${settings.maxParts} parts. Send the rest in another message.`);
  parts.forEach((part, index) => {
    const path = `message.parts[${index}]`;
    if (part.kind === 'text' && isLongerThan(part.text, endpoint.maxTextChars)) {
      throw invalid(`${path}.text is longer than ${endpoint.maxTextChars} characters. Split it, or send it as a file.`);
    }
    if (part.kind === 'file' && part.bytes !== undefined) checkInline(part, path, endpoint, settings);
  });
}

const isLongerThan = (text: string, codePoints: number): boolean =>
  text.length > codePoints && (text.length > 2 * codePoints || [...text].length > codePoints);

function checkInline({ bytes = '' }: FilePart, path: string, endpoint: Endpoint, { maxFileBytes }: Settings): void {
  if (!endpoint.takesInlineFiles) {
    throw invalid(
      `Inline file.bytes input is not supported on this endpoint. Give ${path} a file.uri: a short-lived HTTPS URL.`,
    );
  }
  if (/[^\w+/=\s-]|=[\w+/-]/.test(bytes)) throw invalid(`${path} must hold its file as base64, with no data: prefix.`);
  if (Buffer.byteLength(bytes, 'base64') > maxFileBytes)
    throw invalid(`File exceeds maximum size of ${maxFileBytes} bytes: ${path}. Split it.`);
}
