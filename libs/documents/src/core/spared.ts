import type { Finding, KnownValues } from '@blotter/pii';
import type { Field } from './inspector.js';

/** One occurrence of a value. */
export interface Spot {
  /** Which piece of text it stands in. A file's are counted in the order of reading. */
  field: number | string;
  utf16Start: number;
  text: string;
}

export const keyOfSpot = ({ field, utf16Start, text }: Spot) => `${field}:${utf16Start}:${text}`;

/** The occurrences that are to stay as they are, while the same values go everywhere else. */
export class Spared {
  private readonly keys: Set<string>;
  /** By value: how many more times a result may hold it. */
  private readonly allowance = new Map<string, number>();
  private readonly overdrawn = new Set<string>();

  constructor(private readonly spots: readonly Spot[] = []) {
    this.keys = new Set(spots.map(keyOfSpot));
  }

  /** The findings of the file's own field that are not spared. */
  without({ content }: Field, findings: Finding[], field: number): Finding[] {
    if (this.keys.size === 0) return findings;
    return findings.filter(
      ({ start, end }) => !this.keys.has(keyOfSpot({ field, utf16Start: start, text: content.text.slice(start, end) })),
    );
  }

  /** In a result the places have moved, so there a value is allowed as often as it was spared. */
  startReadingBack(values: KnownValues): void {
    this.allowance.clear();
    for (const { text } of this.spots) {
      for (const { start, end } of values.find(text)) {
        const value = text.slice(start, end);
        if (!this.overdrawn.has(value)) this.allowance.set(value, (this.allowance.get(value) ?? 0) + 1);
      }
    }
  }

  /** The findings in a result that are not allowed. One too many, and the next reading allows none of that value. */
  withoutAllowed({ content }: Field, findings: Finding[]): Finding[] {
    return findings.filter(({ start, end }) => {
      const value = content.text.slice(start, end);
      const left = this.allowance.get(value);
      if (left === 0) this.overdrawn.add(value);
      if (left) this.allowance.set(value, left - 1);
      return !left;
    });
  }
}
