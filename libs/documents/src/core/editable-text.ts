export interface Range {
  start: number;
  end: number;
}

export interface Edit extends Range {
  text: string;
}

/** Text as a reader sees it, which knows how to change the file that it came from. */
export interface EditableText {
  readonly text: string;
  /** The edits are in order and do not overlap. */
  edit(edits: readonly Edit[]): void;
}

export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = '';
  let at = 0;
  for (const edit of edits) {
    result += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + text.slice(at);
}

/** Text with nothing behind it to change: a separator, or content that is dropped anyway. */
export function fixed(text: string): EditableText {
  return { text, edit: () => undefined };
}

/** Text that is written back in one piece. */
export function whole(text: string, put: (edited: string) => void): EditableText {
  return { text, edit: (edits) => put(applyEdits(text, edits)) };
}

export function overwrite(target: EditableText, text: string): void {
  target.edit([{ start: 0, end: target.text.length, text }]);
}

export function slice(source: EditableText, start: number, end: number): EditableText {
  return {
    text: source.text.slice(start, end),
    edit: (edits) => source.edit(edits.map((edit) => ({ ...edit, start: edit.start + start, end: edit.end + start }))),
  };
}

/** The same text, with each replacement put into the form that its place in the file demands. */
export function encoded(source: EditableText, encode: (replacement: string) => string): EditableText {
  return { text: source.text, edit: (edits) => source.edit(edits.map((e) => ({ ...e, text: encode(e.text) }))) };
}

/** For ids and names that allow only letters, digits and underscores. */
export function identifier(source: EditableText): EditableText {
  return encoded(source, (replacement) => replacement.replace(/^\[|\]$/g, '').replace(/^(?=\d|$)|\W/g, '_'));
}

/** Pieces read as one. A replacement goes into the first piece that it touches, and the others lose their share. */
export function joined(pieces: readonly EditableText[]): EditableText {
  if (pieces.length === 1) return pieces[0]!;
  return {
    text: pieces.map((piece) => piece.text).join(''),
    edit(edits) {
      let start = 0;
      let next = 0;
      for (const piece of pieces) {
        const end = start + piece.text.length;
        const own: Edit[] = [];
        for (let edit = edits[next]; edit && edit.start < end && start < end; edit = edits[++next]) {
          const text = edit.start >= start ? edit.text : '';
          own.push({ start: Math.max(edit.start - start, 0), end: Math.min(edit.end, end) - start, text });
          if (edit.end > end) break;
        }
        if (own.length > 0) piece.edit(own);
        start = end;
      }
    },
  };
}

/** The text with each match of a global `pattern` decoded. An edit that touches part of an escape takes all of it. */
export function unescaped(source: EditableText, pattern: RegExp, decode: (escape: string) => string): EditableText {
  const text = source.text.replace(pattern, (escape) => decode(escape));
  if (text === source.text) return source;
  return {
    text,
    edit(edits) {
      const escapes = source.text.matchAll(pattern);
      let escape = escapes.next().value;
      let shift = 0;
      const locate = (offset: number, isEnd: boolean): number => {
        for (; escape; escape = escapes.next().value) {
          const start = escape.index - shift;
          const length = decode(escape[0]).length;
          if (offset < start || (offset === start && (isEnd || length > 0))) break;
          if (offset < start + length) return isEnd ? escape.index + escape[0].length : escape.index;
          shift += escape[0].length - length;
        }
        return offset + shift;
      };
      let floor = 0;
      source.edit(
        edits.map((edit) => {
          const start = Math.max(floor, locate(edit.start, false));
          floor = locate(edit.end, true);
          return { start, end: floor, text: edit.text };
        }),
      );
    },
  };
}
