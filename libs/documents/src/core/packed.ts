// A 50 MB workbook has millions of strings and edits. As objects they would take a gigabyte.

const PAGE = 512;

/** An append-only list of unsigned 32-bit integers, outside the JavaScript heap. */
export class PackedNumbers {
  length = 0;
  private readonly pages: Uint32Array[] = [];

  push(value: number): void {
    if (this.length % PAGE === 0) this.pages.push(new Uint32Array(PAGE));
    this.set(this.length++, value);
  }

  at(index: number): number {
    return this.pages[Math.floor(index / PAGE)]![index % PAGE]!;
  }

  set(index: number, value: number): void {
    this.pages[Math.floor(index / PAGE)]![index % PAGE] = value;
  }
}

/** An append-only list of strings, as UTF-8 outside the JavaScript heap. */
export class PackedStrings {
  private readonly ends = new PackedNumbers();
  private readonly pages: Buffer[] = [];
  private recent: string[] = [];

  get length(): number {
    return this.ends.length;
  }

  push(text: string): void {
    this.ends.push(this.startOf(this.length) + Buffer.byteLength(text));
    if (this.recent.push(text.toWellFormed()) < PAGE) return;
    this.pages.push(Buffer.from(this.recent.join('')));
    this.recent = [];
  }

  at(index: number): string {
    const page = this.pages[Math.floor(index / PAGE)];
    return page ? page.toString('utf8', this.startOf(index), this.ends.at(index)) : this.recent[index % PAGE]!;
  }

  private startOf(index: number): number {
    return index % PAGE === 0 ? 0 : this.ends.at(index - 1);
  }
}

/** A map from hashes, which are positive integers, to numbers from 1 to 65,535. A missing key gives 0. */
export class PackedMap {
  size = 0;
  private keys = new Float64Array(1024);
  private values = new Uint16Array(1024);

  get(key: number): number {
    return this.values[this.slotOf(key)]!;
  }

  set(key: number, value: number): void {
    if (this.size > 0.7 * this.keys.length) this.grow();
    const slot = this.slotOf(key);
    if (this.values[slot] === 0) this.size++;
    this.keys[slot] = key;
    this.values[slot] = value;
  }

  private slotOf(key: number): number {
    const mask = this.keys.length - 1;
    let slot = key & mask;
    while (this.values[slot] !== 0 && this.keys[slot] !== key) slot = (slot + 1) & mask;
    return slot;
  }

  private grow(): void {
    const { keys, values } = this;
    this.keys = new Float64Array(keys.length * 2);
    this.values = new Uint16Array(keys.length * 2);
    this.size = 0;
    values.forEach((value, slot) => value && this.set(keys[slot]!, value));
  }
}
