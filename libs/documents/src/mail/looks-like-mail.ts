const ENVELOPE = /^From \S+ .*\d\d:\d\d.*\r?\n/;
const HEADER_BLOCK = /^(?:[!-9;-~]+:.*\r?\n(?:[ \t].*\r?\n)*){2,}/;
const SENDER_OR_ROUTE = /^(?:From|Received|Return-Path|Delivered-To):/im;
/** What no person types. A memo that begins with "From:" and "To:" is plain text. */
const MACHINERY =
  /^(?:MIME-Version|Content-Type|Content-Transfer-Encoding|Message-ID|Received|Return-Path):|=\?[\w-]+\?[bq]\?/im;

/** The mail format that a file's first bytes show, if any. */
export function mailFormatOf(head: Buffer): 'eml' | 'mbox' | undefined {
  const text = head.toString('latin1', 0, 16_384).replace(/^\xef\xbb\xbf/, '');
  const headers = HEADER_BLOCK.exec(text.replace(ENVELOPE, ''))?.[0];
  if (!headers) return undefined;
  if (ENVELOPE.test(text)) return 'mbox';
  return SENDER_OR_ROUTE.test(headers) && MACHINERY.test(headers) ? 'eml' : undefined;
}
