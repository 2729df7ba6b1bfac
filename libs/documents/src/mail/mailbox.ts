/** The line that begins a message in a mailbox. Not every program escapes a sentence that begins alike. */
const ENVELOPE = /^From \S+ .*\d\d:\d\d.*\r?\n(?=[!-9;-~]+:)/;
/** Enough for that line and the name of the first header. */
const LOOK_AHEAD = 1200;

/** Where each envelope line stands. */
export function* envelopesIn(bytes: Buffer): Generator<{ start: number; end: number }> {
  for (let start = 0; ;) {
    const line = ENVELOPE.exec(bytes.toString('latin1', start, start + LOOK_AHEAD))?.[0];
    if (line) yield { start, end: start + line.length };
    start = bytes.indexOf('\nFrom ', start) + 1;
    if (start === 0) return;
  }
}

/** Cuts a mailbox, as it comes, into smaller ones: each ends with the message that takes it past `size` bytes. */
export async function* splitMailbox(
  chunks: AsyncIterable<Buffer>,
  size: number,
): AsyncGenerator<{ bytes: Buffer; messages: number }> {
  let held: Buffer[] = [];
  let [length, wanted] = [0, size + LOOK_AHEAD];

  function* cut(isLast: boolean) {
    const bytes = Buffer.concat(held);
    let [from, messages] = [0, 0];
    for (const { start } of envelopesIn(bytes)) {
      if (start - from >= size) {
        yield { bytes: bytes.subarray(from, start), messages };
        [from, messages] = [start, 0];
      }
      messages++;
    }
    if (isLast && from < bytes.length) yield { bytes: bytes.subarray(from), messages };
    held = [bytes.subarray(from)];
    length = bytes.length - from;
    // A long message is copied only each time that it has doubled.
    wanted = Math.max(size + LOOK_AHEAD, 2 * length);
  }

  for await (const chunk of chunks) {
    held.push(chunk);
    length += chunk.length;
    if (length >= wanted) yield* cut(false);
  }
  yield* cut(true);
}
