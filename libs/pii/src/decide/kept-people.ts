import { wordsOf } from '../text/characters';

const wordsIn = (name: string) =>
  wordsOf(
    name
      .toLowerCase()
      .normalize('NFD')
      .replace(/[\u0300-\u036f]/g, ''),
  );

/** Each word is one of the name's, or its initial. Without spaces, it is a part of the name. */
function fits(words: string[], name: string[]): boolean {
  const left = [...name];
  return words
    .toSorted((a, b) => b.length - a.length)
    .every((word) => {
      if (word >= '\u2e80') return name.join('').includes(word);
      const at = left.findIndex((each) => each === word || (word.length === 1 && each.startsWith(word)));
      return at >= 0 && left.splice(at, 1).length > 0;
    });
}

/** A policy's `keepPeople`, for one task. */
export class KeptPeople {
  private readonly kept: string[][];
  /** The others who share a word with a kept person. */
  private readonly others = new Map<string, string[]>();

  constructor(names: readonly string[]) {
    this.kept = names.map(wordsIn);
  }

  /** Takes note of a person who was found. */
  see(name: string): void {
    const words = wordsIn(name);
    const isKept = this.kept.some((kept) => fits(words, kept));
    const isAlike = this.kept.some((kept) =>
      words.some((word) => fits([word], kept) || (word >= '\u2e80' && word.startsWith(kept[0]![0]!))),
    );
    if (isAlike && !isKept) this.others.set(words.join(' '), words);
  }

  /** Whether a name is a kept person's in full, or a short form that fits nobody else who has been seen. */
  spares(name: string): boolean {
    const words = wordsIn(name);
    const people = words.length > 0 ? this.kept.filter((kept) => fits(words, kept)) : [];
    if (people.some((kept) => words.join('').length === kept.join('').length)) return true;
    return people.length > 0 && ![...this.others.values()].some((other) => fits(words, other));
  }
}
