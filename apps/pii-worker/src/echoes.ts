import { pace } from '@blotter/async';
import type { Span } from '@blotter/pii';
import type { Redactor, Tokens } from '@blotter/redaction';
import { TOKEN_PATTERN } from '@blotter/tokens';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|([\d.eE+-]+)/g;
// A shorter value begins too many other words, and a longer one takes no ending.
const STEM_CHARS = { least: 6, most: 64 };
const WORD = /[\p{L}\p{N}]+/gu;
const ENDING = /^(?:\d|\p{L}{1,3}(?!\p{L}))/u;

/**
 * Gives restored values their tokens again, where a chat's history brings them back. The detector looks again only for
 * what it was sure of, and the model's sentence may lack the words that gave a value away in the user's.
 */
export async function withoutEchoes(redactor: Redactor, texts: string[], tokens: Tokens): Promise<string[]> {
  // A lone digit or initial is mostly something else.
  const tokenOf = new Map(
    Object.entries(tokens).flatMap(([token, value]) => (value.length > 1 ? [[value, token]] : [])),
  );
  if (texts.length === 0 || tokenOf.size === 0) return texts;
  const [matches] = await redactor.match({ rules: [{ terms: [...tokenOf.keys()] }], texts });
  const stems = await stemsIn(texts, tokenOf);
  return texts.map((text, index) => {
    const spans = [...matches![index]!, ...stems[index]!]
      .filter(({ start, end }) => tokenOf.has(text.slice(start, end)))
      .sort((a, b) => a.start - b.start || b.end - a.end);
    if (spans.length === 0) return text;
    const isFixed = fixedPlacesOf(text);
    let [result, copied] = ['', 0];
    for (const { start, end } of spans) {
      if (start < copied || isFixed[start]) continue;
      result += text.slice(copied, start) + tokenOf.get(text.slice(start, end))!;
      copied = end;
    }
    return result + text.slice(copied);
  });
}

/** A model adds a number or a case ending to a token, and the restored value is then no longer a whole word. */
async function stemsIn(texts: string[], values: ReadonlyMap<string, string>): Promise<Span[][]> {
  const lengthsByOpening = new Map<string, Set<number>>();
  for (const value of values.keys()) {
    if (value.length < STEM_CHARS.least || value.length > STEM_CHARS.most) continue;
    const opening = value.slice(0, STEM_CHARS.least);
    lengthsByOpening.set(opening, (lengthsByOpening.get(opening) ?? new Set<number>()).add(value.length));
  }
  const stems = texts.map((): Span[] => []);
  for (const [index, text] of texts.entries()) {
    for (const { index: start } of text.matchAll(WORD)) {
      for (const length of lengthsByOpening.get(text.slice(start, start + STEM_CHARS.least)) ?? []) {
        const end = start + length;
        if (values.has(text.slice(start, end)) && ENDING.test(text.slice(end, end + 4)))
          stems[index]!.push({ start, end });
      }
    }
    await pace(text.length);
  }
  return stems;
}

/** Marks the tokens, and the numbers of JSON, which no restoring has written and which a token would make invalid. */
function fixedPlacesOf(text: string): Uint8Array {
  const numbers = isJson(text) ? [...text.matchAll(STRING_OR_NUMBER)].filter((match) => match[1]) : [];
  const spans = [...text.matchAll(TOKEN_PATTERN), ...numbers].map(({ 0: found, index }): Span => ({
    start: index,
    end: index + found.length,
  }));
  const marks = new Uint8Array(text.length);
  for (const { start, end } of spans) marks.fill(1, start, end);
  return marks;
}

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}
