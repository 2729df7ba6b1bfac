import { createHash, randomBytes } from 'node:crypto';
import { operatorFor, type AnonymizeRequest, type Operator, type Result } from './anonymize-request';

/** The text with each result replaced, and the places of the replacements from the last to the first. */
export function anonymize(request: AnonymizeRequest) {
  const characters = [...request.text];
  const results = joinedOverSpaces(outermost(joinedByType(request.analyzer_results)), characters);
  const pieces: string[] = [];
  let [copied, length] = [0, 0];
  const items = results.map(({ start, end, entity_type: type, score }) => {
    const operator = operatorFor(request, type);
    const between = characters.slice(copied, start);
    const text = operate(operator, type, characters.slice(start, end));
    pieces.push(between.join(''), text);
    const at = length + between.length;
    [copied, length] = [end, at + [...text].length];
    return { start: at, end: length, entity_type: type, text, operator: operator.type, score };
  });
  return { text: pieces.join('') + characters.slice(copied).join(''), items: items.reverse() };
}

function operate(operator: Operator, type: string, value: string[]): string {
  switch (operator.type) {
    case 'replace':
      return operator.new_value || `<${type}>`;
    case 'redact':
      return '';
    case 'keep':
      return value.join('');
    case 'hash':
      return createHash(operator.hash_type ?? 'sha256')
        .update(value.join(''))
        .update(operator.salt ?? randomBytes(32))
        .digest('hex');
    case 'mask': {
      const { chars_to_mask: count, from_end: fromEnd, masking_char: mask } = operator;
      return value.map((character, at) => ((fromEnd ? value.length - 1 - at : at) < count ? mask : character)).join('');
    }
  }
}

/** Results of one type that overlap are one. */
function joinedByType(results: Result[]): Result[] {
  const last = new Map<string, Result>();
  return results
    .toSorted((a, b) => a.start - b.start)
    .flatMap((result) => {
      const open = last.get(result.entity_type);
      if (!open || result.start >= open.end)
        return last.set(result.entity_type, { ...result }).get(result.entity_type)!;
      [open.end, open.score] = [Math.max(open.end, result.end), Math.max(open.score, result.score)];
      return [];
    });
}

/** Drops a result that lies within another. Of two in one place the surer stays, or else the later. */
function outermost(results: Result[]): Result[] {
  let reached = -1;
  return results
    .toReversed()
    .sort((a, b) => a.start - b.start || b.end - a.end || b.score - a.score)
    .filter(({ end }) => end > reached && (reached = end) >= 0);
}

/** Results of one type with only spaces between them are one. */
function joinedOverSpaces(results: Result[], characters: string[]): Result[] {
  const joined: Result[] = [];
  for (const result of results) {
    const last = joined.at(-1);
    const between = last?.entity_type === result.entity_type ? characters.slice(last.end, result.start) : [];
    if (between.length > 0 && between.every((character) => character === ' '))
      Object.assign(last!, { end: result.end, score: result.score });
    else joined.push(result);
  }
  return joined;
}
