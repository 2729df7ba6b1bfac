import { listStrings, mapStrings, type Content } from './content-strings';
import { TOKEN_PATTERN } from './replace/token';
import type { Finding, Replacer, Scanner } from './scanner-types';

interface Located {
  type: string;
  /** In code points of the original string. The end is exclusive. */
  start: number;
  end: number;
  utf16Start: number;
  utf16End: number;
  score: number;
  /** For data: the JSON Pointer of the string. */
  path?: string;
  /** Set when the string is the last key of `path` and not its value. */
  inKey?: true;
}

export interface Entity extends Located {
  text: string;
}

export interface RedactedEntity extends Located {
  replacement: string;
}

export function detectContents(contents: readonly Content[], scanner: Scanner): Entity[][] {
  return scanContents(contents, scanner, (text, located) => ({
    text,
    entities: located.map(({ type, start, end, utf16Start, utf16End, score }) => ({
      type,
      text: text.slice(utf16Start, utf16End),
      start,
      end,
      utf16Start,
      utf16End,
      score,
    })),
  })).map(({ entities }) => entities);
}

export function redactContents(
  contents: readonly Content[],
  scanner: Scanner,
  replacer: Replacer,
): { content: Content; entities: RedactedEntity[] }[] {
  return scanContents(contents, scanner, (text, located) => {
    let redacted = '';
    let copied = 0;
    const entities = located.map(({ type, start, end, utf16Start, utf16End, score }) => {
      const replacement = replacer.replace(type, text.slice(utf16Start, utf16End));
      redacted += text.slice(copied, utf16Start) + replacement;
      copied = utf16End;
      return { type, start, end, utf16Start, utf16End, score, replacement };
    });
    return { text: redacted + text.slice(copied), entities };
  });
}

/** Puts back the value of each token that `lookUp` knows, and lists the other tokens. */
export function restoreContent(
  content: Content,
  lookUp: (token: string) => string | undefined,
): { content: Content; unknown: string[] } {
  const unknown = new Set<string>();
  const restoreToken = (token: string) => {
    const value = lookUp(token);
    if (value === undefined) unknown.add(token);
    return value ?? token;
  };
  const restored = mapStrings(content, ({ text }) => ({ text: text.replace(TOKEN_PATTERN, restoreToken) }));
  return { content: restored, unknown: [...unknown] };
}

/** Scans all contents at once, so that a value found in one is found in all, then lets `act` rewrite each string. */
function scanContents<Result extends Located>(
  contents: readonly Content[],
  scanner: Scanner,
  act: (text: string, located: Located[]) => { text: string; entities: Result[] },
): { content: Content; entities: Result[] }[] {
  const findings = scanner.find(listStrings(contents));
  let next = 0;
  return contents.map((original) => {
    const all: Result[] = [];
    const content = mapStrings(original, (string) => {
      const { text, entities } = act(string.text, withCodePoints(string.text, findings[next++] ?? []));
      for (const entity of entities) all.push(entity);
      const locate = (path: string) => {
        for (const entity of entities) Object.assign(entity, { path }, string.isKey && { inKey: true });
      };
      return { text, locate };
    });
    return { content, entities: all };
  });
}

function withCodePoints(text: string, findings: Finding[]): Located[] {
  let unit = 0;
  let point = 0;
  const advanceTo = (offset: number) => {
    for (; unit < offset; point++) unit += (text.codePointAt(unit) ?? 0) > 0xffff ? 2 : 1;
    return point;
  };
  return findings.map(({ type, start, end, score }) => ({
    type,
    start: advanceTo(start),
    end: advanceTo(end),
    utf16Start: start,
    utf16End: end,
    score,
  }));
}
