export type ErrorCode =
  | 'unparsable'
  | 'malformed'
  | 'unknown-method'
  | 'invalid'
  | 'too-large'
  | 'unauthenticated'
  | 'forbidden'
  | 'not-found'
  | 'conflict'
  | 'task-not-found'
  | 'not-cancelable'
  | 'unsupported-operation'
  | 'unsupported-content'
  | 'unsupported-version'
  | 'rate-limited'
  | 'unavailable'
  | 'internal';

/** An error whose message is written for the user: it names the cause and, where there is one, the cure. */
export class BlotterError extends Error {
  override readonly name = 'BlotterError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export const invalid = (message: string): BlotterError => new BlotterError('invalid', message);

export const hasCode = (error: unknown, code: string): boolean => codeOf(error) === code;

/** The `code` that ours, Node's and the drivers' errors carry. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
