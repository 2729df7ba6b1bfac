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
