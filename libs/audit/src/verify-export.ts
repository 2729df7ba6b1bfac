import type { KeyObject } from 'node:crypto';
import { ChainCheck, Tampering, type Head } from './chain-check';
import { readLines } from './lines';
import type { Manifest } from './seals';

/** Checks an export with the public key alone, and gives its manifest. Each seal announces the streams that follow it. */
export async function verifyExport(lines: AsyncIterable<string>, key: KeyObject): Promise<Manifest> {
  let awaited: Head[] = [];
  let check: ChainCheck | undefined;
  let manifest: Manifest | undefined;
  const endStream = () => {
    const head = awaited.pop()!;
    (check ?? new ChainCheck(head[0])).end(head);
    check = undefined;
  };

  for await (const line of readLines(lines, key)) {
    if ('seal' in line) {
      if (line.seal.manifest?.kind === 'checkpoint')
        throw new Tampering('This is a checkpoint, not an export. Give it with --checkpoint.');
      while (awaited.length > 0) endStream();
      [awaited, manifest] = [line.seal.heads?.toReversed() ?? [], line.seal.manifest];
      continue;
    }
    // A line whose stream cannot be read, or is none of those awaited, counts as the next event of the current one.
    const stream = /"stream": ?"([^"]*)"/.exec(line.body)?.[1];
    if (stream !== awaited.at(-1)?.[0] && awaited.some(([id]) => id === stream))
      while (awaited.at(-1)![0] !== stream) endStream();
    const head = awaited.at(-1);
    if (!head) throw new Tampering(`No signed list of heads announces the events of ${stream ?? 'the first line'}.`);
    (check ??= new ChainCheck(head[0])).add(line.body, line.hash);
  }
  return manifest!;
}
