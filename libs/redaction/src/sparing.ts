import { keyOfSpot, type Spot } from '@blotter/documents';
import { detectContents, redactContents, type Entity, type Replacer, type Scanner } from '@blotter/pii';
import type { ContentsInput } from './redactor';

export function spotOf({ path = '', inKey, utf16Start, text }: Entity): Spot {
  return { field: inKey ? `key ${path}` : path, utf16Start, text };
}

export function detectUnspared({ contents, spared }: ContentsInput, scanner: Scanner): Entity[][] {
  return detectContents(contents, scanner).map((entities, index) => {
    const isSpared = among(spared[index]);
    return entities.filter((entity) => !isSpared(entity));
  });
}

/** Replaces every finding but those at the spared spots. */
export function redactUnspared({ contents, spared }: ContentsInput, scanner: Scanner, replacer: Replacer) {
  if (!spared.some((spots) => spots?.length)) return redactContents(contents, scanner, replacer);
  // The replacer is not told where a value stands, but meets the findings in the order in which they are listed.
  const sparedValues = detectContents(contents, scanner).flatMap((entities, index) => {
    const isSpared = among(spared[index]);
    return entities.map((entity) => (isSpared(entity) ? entity.text : undefined));
  });
  const wasSpared: boolean[] = [];
  const sparing: Replacer = {
    ...replacer,
    replace(type, value, ...rest) {
      wasSpared.push(sparedValues[wasSpared.length] === value);
      return wasSpared.at(-1) ? value : replacer.replace(type, value, ...rest);
    },
  };
  let next = 0;
  return redactContents(contents, scanner, sparing).map(({ content, entities }) => ({
    content,
    entities: entities.filter(() => !wasSpared[next++]),
  }));
}

function among(spots: readonly Spot[] = []): (entity: Entity) => boolean {
  const keys = new Set(spots.map(keyOfSpot));
  return (entity) => keys.size > 0 && keys.has(keyOfSpot(spotOf(entity)));
}
