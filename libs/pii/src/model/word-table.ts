const BUCKET_SHIFT = 15;

/**
 * Words by their hash, read in place from a file: a count, the hashes in order, then a row of bytes for each.
 * Below each hash is a bit that marks an ordinary word.
 */
export class WordTable {
  private readonly entries: Uint32Array;
  /** For the top 16 bits of a hash, the first entry that has at least those. */
  private readonly buckets = new Uint32Array(0x10000);
  private readonly rows: number;

  constructor(
    memory: ArrayBuffer,
    offset: number,
    readonly width: number,
  ) {
    this.entries = new Uint32Array(memory, offset + 4, new DataView(memory).getUint32(offset, true));
    this.rows = this.entries.byteOffset + this.entries.byteLength;
    for (let bucket = 0, index = 0; bucket < this.buckets.length; bucket++) {
      while (index < this.entries.length && this.entries[index]! >>> (BUCKET_SHIFT + 1) < bucket) index++;
      this.buckets[bucket] = index;
    }
  }

  /** -1 for a word that is not here. */
  indexOf(hash: number): number {
    for (let index = this.buckets[hash >>> BUCKET_SHIFT]!; index < this.entries.length; index++) {
      const entry = this.entries[index]! >>> 1;
      if (entry >= hash) return entry === hash ? index : -1;
    }
    return -1;
  }

  addressOf(index: number): number {
    return this.rows + index * this.width;
  }

  isOrdinary(hash: number): boolean {
    const index = this.indexOf(hash);
    return index >= 0 && (this.entries[index]! & 1) === 1;
  }
}
