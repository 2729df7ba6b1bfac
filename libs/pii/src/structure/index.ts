import { moved } from '../finding';
import type { Finding, Passage } from '../scanner-types';
import { jsonBlocks } from './json-in-text';
import { nested } from './json-syntax';
import { partAt, type Block, type Part } from './parts';
import { sqlBlocks } from './sql';
import { tableBlocks } from './tables-in-text';

export type { Part };

/** JSON in a string in JSON, and so on. What lies deeper is read as plain text. */
const MAX_NESTING = 8;

type Reader = (text: string, context: string | undefined) => Block[];

/** Each reader, and a cheap test that a text must pass. The first that finds a block has the stretch to itself. */
const READERS: [RegExp, Reader][] = [
  [/\bvalues\s*\(|\bfrom stdin;|\bcreate table\b|\balter table only\b|\\(?:un)?restrict /i, sqlBlocks],
  [/[{[]/, jsonBlocks],
  [/\n/, tableBlocks],
];

/** Says what a text is made of. No finding crosses a part. Nothing for a text that is one plain passage. */
export function partsOf(passage: Passage, depth = 0): Part[] | undefined {
  const { text, context, opening } = passage;
  if (opening) return partsAfter(opening, text);
  if (depth >= MAX_NESTING || !/[\n{[(]/.test(text)) return undefined;
  for (const [mayFit, read] of READERS) {
    const blocks = mayFit.test(text) ? read(text, context) : [];
    if (blocks.length > 0) return withTextBetween(passage, blocks).flatMap((part) => divided(part, depth + 1));
  }
  return undefined;
}

/** A finding of a part, as one of the passage that the part is in. */
export function placed(finding: Finding, part: Part): Finding {
  const { start, end } = part.toSource(finding);
  const inSource = moved(finding, start, end);
  inSource.syntax = nested(finding.syntax, part.syntax);
  inSource.field ??= part.field;
  return inSource;
}

function partsAfter(opening: string, text: string): Part[] | undefined {
  const { length } = opening;
  return partsOf({ text: opening + text })?.flatMap((part) => {
    if (part.toSource({ start: 0, end: part.text.length }).end <= length) return [];
    const toSource: Part['toSource'] = (span) => {
      const { start, end } = part.toSource(span);
      return { start: Math.max(0, start - length), end: Math.max(0, end - length) };
    };
    return { ...part, toSource };
  });
}

function withTextBetween({ text, before, field }: Passage, blocks: Block[]): Part[] {
  const parts: Part[] = [];
  let at = 0;
  for (const block of [...blocks, { start: text.length, end: text.length, parts: [] }]) {
    if (/\S/.test(text.slice(at, block.start)))
      parts.push(partAt(text, at, block.start, { before: at ? undefined : before, field }));
    for (const part of block.parts) parts.push(part);
    at = block.end;
  }
  return parts;
}

function divided(outer: Part, depth: number): Part[] | Part {
  const parts = partsOf(outer, depth);
  if (!parts) return outer;
  return parts.map((inner) => ({
    ...inner,
    toSource: (span) => outer.toSource(inner.toSource(span)),
    syntax: nested(inner.syntax, outer.syntax),
  }));
}
