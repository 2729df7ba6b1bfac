import { labelOfHeading, MAX_HEADING, withNameParts } from './rules/headings';
import type { Passage } from './scanner-types';

/** A text part, or a data part as parsed JSON. */
export type Content = { text: string } | { data: unknown };

/** A string of some content: all of a text, or a key, string or number of data. */
export interface ContentString extends Passage {
  isKey?: boolean;
}

/** Gives a string's new text. `locate` is told its JSON Pointer, made of the keys as rewritten. */
type Rewrite = (string: ContentString) => { text: string; locate?: (path: string) => void };

const MAX_DEPTH = 500;
/** In `{name: "SSN", value: "…"}` it is a sibling that names the value. */
const VALUE_KEYS = new Set(['value', 'answer', 'text']);
const COLUMN_KEYS = ['columns', 'cols', 'headers', 'header', 'fields'];
const NAMING_KEYS = ['label', 'field', 'key', 'name', 'type', 'system', 'question'];

/** Copies content with each string rewritten, always in the same order. A number that changes becomes a string. */
export function mapStrings(content: Content, rewrite: Rewrite): Content {
  if ('text' in content) return { text: rewrite({ text: content.text }).text };

  const mapValue = (value: unknown, path: string, names: string[], depth: number, columns?: string[]): unknown => {
    if (depth > MAX_DEPTH) throw new RangeError(`data is nested more than ${MAX_DEPTH} levels deep; flatten it`);
    if (typeof value === 'string' || typeof value === 'number') {
      const { text, locate } = rewrite({ text: String(value), context: names.join(' ') || undefined });
      locate?.(path);
      return text === String(value) ? value : text;
    }
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) {
      const headings = headingsOf(value[0]);
      return value.map((item, index) => {
        if (Array.isArray(item))
          return mapValue(
            item,
            `${path}/${index}`,
            names,
            depth + 1,
            headings && !index ? undefined : (headings ?? columns),
          );
        const itemNames = columns?.length === value.length ? columns.slice(index, index + 1) : names;
        return mapValue(item, `${path}/${index}`, itemNames, depth + 1);
      });
    }

    const record = value as Record<string, unknown>;
    const uniqueKey = keyAllocator(record);
    const keys = withNameParts(Object.keys(record));
    // `{columns: […], rows: [[…]]}`
    const declared = COLUMN_KEYS.map((key) => headingsOf(record[key])).find(Boolean);
    // `fromEntries` defines a `__proto__` key where assigning it would set the prototype.
    return Object.fromEntries(
      Object.entries(record).map(([key, item], index) => {
        const { text, locate } = rewrite({ text: key, isKey: true });
        const newKey = text === key ? key : uniqueKey(text);
        const itemPath = `${path}/${newKey.replaceAll('~', '~0').replaceAll('/', '~1')}`;
        locate?.(itemPath);
        return [
          newKey,
          mapValue(
            item,
            itemPath,
            [...names.slice(-1), nameOf(keys[index]!, record).slice(-MAX_HEADING)],
            depth + 1,
            Array.isArray(item) && Array.isArray(item[0]) ? declared : undefined,
          ),
        ];
      }),
    );
  };
  return { data: mapValue(content.data, '', [], 0) };
}

export function listStrings(contents: readonly Content[]): ContentString[] {
  const strings: ContentString[] = [];
  const note = (string: ContentString) => {
    strings.push(string);
    return string;
  };
  for (const content of contents) mapStrings(content, note);
  return strings;
}

/** A row, if it names columns. */
function headingsOf(first: unknown): string[] | undefined {
  const isText = Array.isArray(first) && first.every((cell) => typeof cell === 'string');
  return isText && first.some(labelOfHeading)
    ? withNameParts(first).map((cell) => cell.slice(-MAX_HEADING))
    : undefined;
}

function nameOf(key: string, record: Record<string, unknown>): string {
  if (!VALUE_KEYS.has(key)) return key;
  const names = NAMING_KEYS.map((naming) => record[naming]).filter((name) => typeof name === 'string');
  return names.find(labelOfHeading) ?? key;
}

/** Two keys can be rewritten alike, as `[PERSON]`; numbering them keeps both entries. */
function keyAllocator(record: object): (key: string) => string {
  const counts = new Map<string, number>();
  return (key) => {
    let unique = key;
    while (counts.has(unique) || Object.hasOwn(record, unique)) {
      const count = (counts.get(key) ?? 1) + 1;
      counts.set(key, count);
      unique = `${key} (${count})`;
    }
    counts.set(unique, 1);
    return unique;
  };
}
