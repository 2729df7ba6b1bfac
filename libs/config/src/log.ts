import { codeOf } from '@blotter/errors';
import pino from 'pino';

/** JSON lines on standard error. Log ids and counts, never content. */
export const log = pino({ base: { pid: process.pid }, timestamp: pino.stdTimeFunctions.isoTime }, pino.destination(2));

const QUIET_MS = 5000;
const lastLogged = new Map<string, number>();

/**
 * Logs an error without its message, which may quote content. An outage repeats one error many times a second, so
 * repeats are dropped for a few seconds.
 */
export function logError(what: string, error: unknown, ids: Record<string, string> = {}): void {
  const cause = (error instanceof Error && error.cause) || error;
  const code = codeOf(cause);
  const kind = `${what} ${code}`;
  if (Date.now() - (lastLogged.get(kind) ?? 0) < QUIET_MS) return;
  lastLogged.set(kind, Date.now());
  log.error({ ...ids, error: { code, ...(cause instanceof Error && { name: cause.name, at: frames(cause) }) } }, what);
}

function frames({ stack = '', message }: Error): string[] {
  const lines = stack.slice(stack.indexOf(message) + message.length).split('\n');
  return lines.filter((line) => line.startsWith('    at ')).map((line) => line.slice(7));
}
