const { imul } = Math;

/** A running 64-bit hash of UTF-16 units. */
export class Hash {
  low = 0;
  high = 0;
  length = 0;

  reset(): void {
    this.low = this.high = this.length = 0;
  }

  add(unit: number): void {
    this.low = imul(this.low ^ (unit + 1), 0x9e3779b1);
    this.low ^= this.low >>> 15;
    this.high = (imul(this.high ^ unit, 0x5f356495) + this.low) | 0;
    this.length++;
  }
}

/** Each slot is a value and the two halves of its hash. */
const SLOT = 3;
const MAX_LOAD = 0.8;
const GROWTH = 1.5;

const FIRST_CAPACITY = 16;
const POOL_BYTES = 0x10000;
let pool = new ArrayBuffer(0);
let used = 0;

/** Each short text makes tables of its own, and a buffer for each would cost more than reading the text. */
function firstSlots(): Int32Array {
  const bytes = FIRST_CAPACITY * SLOT * Int32Array.BYTES_PER_ELEMENT;
  if (used + bytes > pool.byteLength) [pool, used] = [new ArrayBuffer(POOL_BYTES), 0];
  used += bytes;
  return new Int32Array(pool, used - bytes, FIRST_CAPACITY * SLOT);
}

/** Maps hashes to positive integers, in about 20 bytes each. A `Map` of strings would take over a hundred. */
export class HashTable {
  size = 0;
  private capacity = FIRST_CAPACITY;
  private slots = firstSlots();

  /** 0 for a hash that has no value. */
  get({ low, high }: Hash): number {
    return this.slots[this.slotOf(low, high)]!;
  }

  set({ low, high }: Hash, value: number): void {
    if (this.size >= MAX_LOAD * this.capacity) this.grow();
    this.put(low, high, value);
  }

  private put(low: number, high: number, value: number): void {
    const { slots } = this;
    const at = this.slotOf(low, high);
    if (slots[at] === 0) this.size++;
    slots[at] = value;
    slots[at + 1] = low;
    slots[at + 2] = high;
  }

  private slotOf(low: number, high: number): number {
    const { slots } = this;
    let at = ((low >>> 1) % this.capacity) * SLOT;
    while (slots[at] !== 0 && (slots[at + 1] !== low || slots[at + 2] !== high)) {
      at += SLOT;
      if (at === slots.length) at = 0;
    }
    return at;
  }

  private grow(): void {
    const old = this.slots;
    this.capacity = Math.ceil(this.capacity * GROWTH);
    this.slots = new Int32Array(this.capacity * SLOT);
    this.size = 0;
    for (let at = 0; at < old.length; at += SLOT) if (old[at] !== 0) this.put(old[at + 1]!, old[at + 2]!, old[at]!);
  }
}
