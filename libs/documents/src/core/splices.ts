import type { Edit, EditableText } from './editable-text.js';

/** The changes to one source text, by offset. Everything else is written back as it was. */
export class Splices {
  private readonly edits: Edit[] = [];

  replace(start: number, end: number, text: string): void {
    this.edits.push({ start, end, text });
  }

  /** The stretch of the source that begins at `start`. */
  at(start: number, text: string): EditableText {
    return new Stretch(this, start, text);
  }

  /** A function to call with each chunk of the source in turn. Where changes overlap, the first and widest wins. */
  splicer(): (chunk: string) => string {
    const edits = this.edits.sort((a, b) => a.start - b.start || b.end - a.end);
    let next = 0;
    let chunkStart = 0;
    let copied = 0;
    return (chunk) => {
      const chunkEnd = chunkStart + chunk.length;
      const pieces: string[] = [];
      for (let edit = edits[next]; edit && edit.start < chunkEnd; edit = edits[++next]) {
        if (edit.start >= copied) pieces.push(chunk.slice(copied - chunkStart, edit.start - chunkStart), edit.text);
        copied = Math.max(copied, edit.end);
      }
      pieces.push(chunk.slice(copied - chunkStart));
      copied = Math.max(copied, chunkEnd);
      chunkStart = chunkEnd;
      return pieces.join('');
    };
  }
}

// A class, since a workbook keeps millions of these at once.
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
