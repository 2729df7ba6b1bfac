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
  const isSpared = contents.map((_, index) => among(spared[index]));
  return redactContents(contents, scanner, replacer, (entity, index) => isSpared[index]!(entity));
}

function among(spots: readonly Spot[] = []): (entity: Entity) => boolean {
  const keys = new Set(spots.map(keyOfSpot));
  return (entity) => keys.size > 0 && keys.has(keyOfSpot(spotOf(entity)));
}
