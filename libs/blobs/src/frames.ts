import { open, seal, SEAL_OVERHEAD } from '@blotter/crypto';

// A file is sealed in frames, so that it can be served in flat memory with every byte checked before it is sent. Each
// frame is bound to its position. Only the last is short, so a file that was cut does not open.
const FRAME_BYTES = 1 << 20;
const SEALED_FRAME_BYTES = FRAME_BYTES + SEAL_OVERHEAD;

export function sealFrames(key: Buffer, place: string, bytes: Buffer): Buffer[] {
  return Array.from({ length: Math.floor(bytes.length / FRAME_BYTES) + 1 }, (_, index) =>
    seal(key, `${place}/${index}`, bytes.subarray(index * FRAME_BYTES, (index + 1) * FRAME_BYTES)),
  );
}

export async function* openFrames(key: Buffer, place: string, sealed: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let pending: Buffer[] = [];
  let size = 0;
  let index = 0;
  for await (const chunk of sealed) {
    pending.push(chunk);
    for (size += chunk.length; size >= SEALED_FRAME_BYTES; size -= SEALED_FRAME_BYTES) {
      const joined = pending.length === 1 ? pending[0]! : Buffer.concat(pending);
      pending = [joined.subarray(SEALED_FRAME_BYTES)];
      yield open(key, `${place}/${index++}`, joined.subarray(0, SEALED_FRAME_BYTES));
    }
  }
  yield open(key, `${place}/${index}`, Buffer.concat(pending));
}
