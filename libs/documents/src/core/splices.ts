import type { Edit, EditableText } from './editable-text.js';
import { PackedNumbers, PackedStrings } from './packed.js';

/** The changes to one source text, by offset. Everything else is written back as it was. */
export class Splices {
  private readonly starts = new PackedNumbers();
  private readonly ends = new PackedNumbers();
  private readonly texts = new PackedStrings();

  replace(start: number, end: number, text: string): void {
    this.starts.push(start);
    this.ends.push(end);
    this.texts.push(text);
  }

  /** The stretch of the source that begins at `start`. */
  at(start: number, text: string): EditableText {
    return new Stretch(this, start, text);
  }

  /** A function to call with each chunk of the source in turn. Where changes overlap, the first and widest wins. */
  splicer(): (chunk: string) => string {
    const { starts, ends, texts } = this;
    const order = new Uint32Array(starts.length).map((_, index) => index);
    order.sort((a, b) => starts.at(a) - starts.at(b) || ends.at(b) - ends.at(a) || a - b);
    let next = 0;
    let chunkStart = 0;
    let copied = 0;
    return (chunk) => {
      const chunkEnd = chunkStart + chunk.length;
      const pieces: string[] = [];
      for (let edit = order[next]; edit !== undefined && starts.at(edit) < chunkEnd; edit = order[++next]) {
        const start = starts.at(edit);
        if (start >= copied) pieces.push(chunk.slice(copied - chunkStart, start - chunkStart), texts.at(edit));
        copied = Math.max(copied, ends.at(edit));
      }
      pieces.push(chunk.slice(copied - chunkStart));
      copied = Math.max(copied, chunkEnd);
      chunkStart = chunkEnd;
      return pieces.join('');
    };
  }
}

// A class, since one is made for every piece of text, and closures would cost more.
class Stretch implements EditableText {
  constructor(
    private readonly splices: Splices,
    private readonly start: number,
    readonly text: string,
  ) {}

  edit(edits: readonly Edit[]): void {
    for (const edit of edits) this.splices.replace(this.start + edit.start, this.start + edit.end, edit.text);
  }
}
