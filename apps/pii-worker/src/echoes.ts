import type { Span } from '@blotter/pii';
import type { Redactor, Tokens } from '@blotter/redaction';
import { TOKEN_PATTERN } from '@blotter/tokens';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|([\d.eE+-]+)/g;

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
  return texts.map((text, index) => {
    const spans = matches![index]!.filter(({ start, end }) => tokenOf.has(text.slice(start, end)));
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
