const BUCKET_SHIFT = 15;

export const EMPTY_HASH = 0x811c9dc5 | 0;
/** FNV-1a, a code point at a time. */
export const extended = (hash: number, point: number): number => Math.imul(hash ^ point, 0x01000193);

/**
 * Words by their hash, read in place from a file: a count, the hashes in order, then a row of bytes for each.
 * Below each hash is a bit that marks an ordinary word.
 */
export class WordTable {
  private readonly entries: Uint32Array;
  /** For the top 16 bits of a hash, the first entry that has at least those. */
  private readonly buckets = new Uint32Array(0x10001);
  /** The address of the first row. */
  readonly rows: number;

  constructor(
    memory: ArrayBuffer,
    offset: number,
    readonly width: number,
  ) {
    this.entries = new Uint32Array(memory, offset + 4, new DataView(memory).getUint32(offset, true));
    this.rows = this.entries.byteOffset + this.entries.byteLength;
    for (let bucket = 1; bucket < this.buckets.length; bucket++) {
      const from = this.buckets[bucket - 1]!;
      this.buckets[bucket] = this.firstFrom(
        (bucket << BUCKET_SHIFT) >>> 0,
        from,
        Math.min(from + 255, this.entries.length),
      );
    }
  }

  /** -1 for a word that is not here. */
  indexOf(running: number): number {
    const hash = (running ^ (running >>> 15)) >>> 1;
    const bucket = hash >>> BUCKET_SHIFT;
    const index = this.firstFrom(hash, this.buckets[bucket]!, this.buckets[bucket + 1]!);
    return index < this.entries.length && this.entries[index]! >>> 1 === hash ? index : -1;
  }

  isMarked(index: number): boolean {
    return (this.entries[index]! & 1) === 1;
  }

  private firstFrom(hash: number, low: number, high: number): number {
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.entries[middle]! >>> 1 < hash) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
