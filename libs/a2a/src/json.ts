import { BlotterError } from '@blotter/errors';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function parseJson(body: Buffer | undefined, maxDepth: number): unknown {
  let value: unknown;
  try {
    value = JSON.parse(utf8.decode(body));
  } catch (error) {
    // The parser's own message quotes the body.
    const position = /position \d+/.exec(String(error))?.[0];
    const cause = error instanceof SyntaxError ? `valid JSON${position ? ` at ${position}` : ''}` : 'UTF-8';
    throw new BlotterError('unparsable', `Parse error: the body is not ${cause}.`);
  }
  return checkDepth(value, maxDepth);
}

export function checkDepth(value: unknown, maxDepth: number): unknown {
  if (exceeds(value, maxDepth))
    throw new BlotterError('malformed', `The request nests more than ${maxDepth} levels deep. Flatten it.`);
  return value;
}

function exceeds(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return (
    levels === 0 || (Array.isArray(value) ? value : Object.values(value)).some((member) => exceeds(member, levels - 1))
  );
}
