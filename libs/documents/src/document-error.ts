export type DocumentErrorCode =
  | 'unsupported'
  | 'forbidden'
  | 'mislabelled'
  | 'corrupt'
  | 'too-large'
  | 'password-required'
  | 'password-wrong'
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

export function tooLarge(what: string, limit: number): DocumentError {
  return new DocumentError('too-large', `The file is over the limit of ${limit.toLocaleString('en-US')} ${what}.`);
}
