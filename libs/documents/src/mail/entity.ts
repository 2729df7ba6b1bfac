export interface Mailbox {
  name: string;
  address: string;
}

export interface Header {
  name: string;
  /** Decoded. */
  value: string | Mailbox[];
}

/** A message, or one of its parts, without its encodings. */
export interface Entity {
  /** Those that do not describe the content. */
  headers: Header[];
  type: string;
  charset?: string;
  /** Of a calendar invitation. */
  method?: string;
  isAttached?: boolean;
  fileName?: string;
  contentId?: string;
  body?: Buffer;
  /** Its parts, or the one message that it forwards. */
  children?: Entity[];
}

export const ADDRESS_HEADER = /^(?:resent-)?(?:from|to|cc|bcc|reply-to|sender)$/i;
export const FORWARDED = 'message/rfc822';
