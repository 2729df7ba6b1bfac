import { open, Writer, type Content, type Edit, type Opened } from './content';
import { replacementOf } from './replace/rewrite-finding';
import type { Finding, Replacer, Scanner } from './scanner-types';
import { pointerOf, type JsonField } from './structure/json';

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
  /** What gave it away, such as `label`, `model` or the name of a shape. */
  reason?: string;
}

/** Scans all contents at once, so that a value found in one is found in all. */
function scan(contents: readonly Content[], scanner: Scanner): (Opened & { findings: Finding[][] })[] {
  const opened = contents.map(open);
  const findings = scanner.find(opened.length === 1 ? opened[0]!.passages : opened.flatMap(({ passages }) => passages));
  let next = 0;
  return opened.map(({ passages, json }) => ({
    passages,
    json,
    findings: findings.slice(next, (next += passages.length)),
  }));
}

export function detectContents(contents: readonly Content[], scanner: Scanner): Entity[][] {
  return scan(contents, scanner).map(({ passages, findings }) => {
    const entities: Entity[] = [];
    passages.forEach((passage, index) => {
      for (const { type, start, end, utf16Start, utf16End, score } of withCodePoints(passage.text, findings[index]!)) {
        const entity = {
          type,
          text: passage.text.slice(utf16Start, utf16End),
          start,
          end,
          utf16Start,
          utf16End,
          score,
        };
        entities.push('kind' in passage ? Object.assign(entity, placeOf(passage)) : entity);
      }
    });
    return entities;
  });
}

/** @param isSpared Says which findings to leave as they are, given the number of their content. */
export function redactContents(
  contents: readonly Content[],
  scanner: Scanner,
  replacer: Replacer,
  isSpared?: (entity: Entity, content: number) => boolean,
): { content: Content; entities: RedactedEntity[] }[] {
  return scan(contents, scanner).map(({ passages, json, findings }, number) => {
    const entities: RedactedEntity[] = [];
    const writer = new Writer(json);
    passages.forEach((passage, index) => {
      const field = 'kind' in passage ? passage : undefined;
      const first = entities.length;
      const edits: Edit[] = [];
      withCodePoints(passage.text, findings[index]!).forEach((located, at) => {
        const finding = findings[index]![at]!;
        if (
          isSpared?.(
            { ...located, text: passage.text.slice(finding.start, finding.end), ...(field && placeOf(field)) },
            number,
          )
        )
          return;
        const { replacement, written } = replacementOf(
          passage.text,
          finding,
          replacer,
          field && { isNumber: field.kind === 'number', field: field.field },
        );
        edits.push({ start: finding.start, end: finding.end, text: written });
        entities.push(Object.assign(located, { replacement, reason: finding.reason }));
      });
      writer.write(passage, edits);
      // A path must not give away the keys that were replaced.
      if (field) for (const entity of entities.slice(first)) Object.assign(entity, placeOf(field, writer.keyOf));
    });
    return { content: writer.result(), entities };
  });
}

function placeOf(field: JsonField, rename?: Writer['keyOf']): Pick<Located, 'path' | 'inKey'> {
  const path = pointerOf(field, rename);
  return field.kind === 'key' ? { path, inKey: true } : { path };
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
