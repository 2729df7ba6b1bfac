export type DocumentErrorCode =
  | 'unsupported'
  | 'forbidden'
  | 'mislabelled'
  | 'corrupt'
  | 'too-large'
  | 'password-required'
  | 'password-wrong'
  | 'unreadable'
  | 'not-installed'
  | 'unverified';

/** A fault in the file, which a retry will not cure. The message never holds the file's name or content. */
export class DocumentError extends Error {
  override readonly name = 'DocumentError';

  constructor(
    readonly code: DocumentErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function corrupt(kind: string, detail?: string): DocumentError {
  return new DocumentError('corrupt', `The ${kind} is corrupt or truncated${detail ? `: ${detail}` : ''}.`);
}

export function mostlyUnreadable(): DocumentError {
  return new DocumentError(
    'unreadable',
    'Most of the writing in its pictures cannot be read, so names in it would be missed. It may be handwritten, ' +
      'blurred, vertical, or in a script other than Latin, Cyrillic, Chinese and Japanese. ' +
      'To redact only what can be read, set policy.unreadable to "allow".',
  );
}

export function tooLarge(what: string, limit: number): DocumentError {
  return new DocumentError('too-large', `The file is over the limit of ${limit.toLocaleString('en-US')} ${what}.`);
}
