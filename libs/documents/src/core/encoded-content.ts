import { isUtf8 } from 'node:buffer';
import { unescape } from 'node:querystring';
import { labelOfCell } from '@blotter/pii';
import { signatureOf } from '../identify/signatures.js';
import type { About, Job } from '../format.js';
import { type EditableText, encoded, overwrite, slice, unescaped } from './editable-text.js';
import { anyOf } from './patterns.js';

const DATA_URI = String.raw`data:[\w/+.;=-]{0,100};base64,`;
/** It goes on past the end of a line only if that is full. */
const BASE64_LINES = String.raw`[\w+/%-]+(?:(?<=[\w+/]{60})\r?\n[\w+/]+)*=*`;
const IN_WORD = String.raw`[^\s"'<>()]`;
const DATA = new RegExp(`(?<=\\b${DATA_URI})(?<base64>${BASE64_LINES})`);
const WORD_WITH_ESCAPE = new RegExp(`(?<!${IN_WORD})(?=${IN_WORD}*%[\\dA-F]{2})(?!${DATA_URI})${IN_WORD}+`);
const ENCODED_WORD = anyOf([DATA, WORD_WITH_ESCAPE], 'gi');
const PERCENT_ESCAPE = /(?:%[c-f][\da-f](?:%[89ab][\da-f]){1,3})|%[\da-f]{2}/gi;
/** The words that lead to a value on its line: `Password: `, `the password is "`. */
const LEADING_LABEL = /(?<![\p{L}_])(\p{L}[\p{L} _-]*?)(?: is|[*"']*[ ]?[:=][*]*)?[ \t]*["'`]?$/u;
const BASE64 = /^\s*[\w+/-]{12}[\w+/\r\n-]*={0,2}\s*$/;
/** Keys, hashes and signatures are shorter. Anything longer may be a file. */
const MAX_OPAQUE_BYTES = 1024;

/** A link target or a path, read without its percent escapes. */
export function uri(source: EditableText): EditableText {
  const escaped = encoded(source, (replacement) => encodeURI(replacement.toWellFormed()));
  return unescaped(escaped, PERCENT_ESCAPE, unescape);
}

/** Offers what the text holds as data URIs or with percent escapes, and returns the rest, at the same offsets. */
export function withoutEncodedWords(content: EditableText, job: Job, about: About): EditableText {
  if (!/%[\da-f]{2}|;base64,/i.test(content.text)) return content;
  const text = content.text.replace(ENCODED_WORD, (word: string, base64: string | undefined, at: number) => {
    const target = slice(content, at, at + word.length);
    if (base64) {
      embedBase64(target, Buffer.from(unescape(word), 'base64'), job, about);
      return ' '.repeat(word.length);
    }
    const before = content.text.slice(Math.max(0, at - 40), at);
    const label = LEADING_LABEL.exec(before)?.[1];
    const contexts = [...(about.contexts ?? []), ...(label && /[:=]/.test(before.slice(-4)) ? [label] : [])];
    // A percent sign in a password is only a percent sign.
    if (contexts.some(isCredential) || (label && /\bis ["'`]?$/.test(before) && isCredential(label))) return word;
    const isLink = /[/:?=]|\.\w{2,5}$/.test(word) || /[("'<]$/.test(before);
    job.inspect(isLink ? uri(target) : unescaped(target, PERCENT_ESCAPE, unescape), {
      ...about,
      contexts,
      rereadings: undefined,
    });
    return ' '.repeat(word.length);
  });
  return { text, edit: (edits) => content.edit(edits) };
}

function isCredential(text: string): boolean {
  const label = labelOfCell(text);
  return !!label && !label.isWeak && (label.kind === 'password' || label.kind === 'secret');
}

/** Inspects a cell, a JSON string or an XML value, any of which may be base64 as a whole. */
export function inspectValue(content: EditableText, job: Job, about: About): void {
  if (BASE64.test(content.text) && /[a-z]/.test(content.text) && /[A-Z]/.test(content.text)) {
    const bytes = Buffer.from(content.text, 'base64');
    const isText = isUtf8(bytes) && !/[^\P{C}\t\r\n]/u.test(bytes.toString());
    if (isText || bytes.length > MAX_OPAQUE_BYTES || signatureOf(bytes)) {
      embedBase64(content, bytes, job, about);
      // A short one may be a password, which only its label gives away.
      if (bytes.length > MAX_OPAQUE_BYTES || !isText) return;
    }
  }
  job.inspect(withoutEncodedWords(content, job, about), about);
}

function embedBase64(target: EditableText, bytes: Buffer, job: Job, { place = {} }: About): void {
  job.embed({ bytes }, place, (redacted) => {
    if (!redacted?.equals(bytes)) overwrite(target, redacted?.toString('base64') ?? '');
  });
}
