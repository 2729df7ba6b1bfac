import { JsonError, readJson, type JsonField } from './json';
import { syntaxOf, viewOf } from './json-syntax';
import type { Block, Part } from './parts';

export const MAX_DEPTH = 500;
/** An object with a key, or an array that begins with a string, a number or a container. */
const OPENING = /\{\s*"|\[\s*(?:["[{]|-?\d[\d.]*\s*[,\]])/g;

/** The JSON objects and arrays in a text: all of it, its lines, or what a log line or a message carries. */
export function jsonBlocks(text: string, context: string | undefined): Block[] {
  const blocks: Block[] = [];
  // What was read in vain. Past a few times the text's length, broken JSON is read as plain text.
  let wasted = 0;
  OPENING.lastIndex = 0;
  for (let opening; wasted < 4 * text.length && (opening = OPENING.exec(text));) {
    const start = opening.index;
    const end = closingOf(text, start);
    const json = text.slice(start, Math.abs(end));
    // Numbers in brackets may be anything, unless they are all there is.
    const parts =
      end > 0 && (json.includes('"') || json.length === text.trim().length)
        ? partsOf(json, start, start ? undefined : context)
        : undefined;
    if (parts) blocks.push({ start, end, parts });
    else wasted += json.length;
    OPENING.lastIndex = parts ? end : start + 1;
  }
  return blocks;
}

/** The offset after the bracket that closes the one at `start`. If none does, minus the offset at which that was clear. */
function closingOf(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
    else if (character === '"') {
      for (at++; text[at] !== '"'; at++) {
        if (at >= text.length || text[at] === '\n') return -at;
        if (text[at] === '\\') at++;
      }
    }
  }
  return -text.length;
}

function partsOf(json: string, offset: number, context: string | undefined): Part[] | undefined {
  const fields: JsonField[] = [];
  try {
    readJson(json, (field) => fields.push(field), MAX_DEPTH, context);
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
  return fields.map((field) => {
    const { text, context, before, after, isHeading } = field;
    const view = viewOf(field, json);
    const toSource: Part['toSource'] = (span) => {
      const { start, end } = view.toSource(span);
      return { start: offset + start, end: offset + end };
    };
    return { text, context, before, after, isHeading, toSource, syntax: syntaxOf(field), field: field.field };
  });
}
