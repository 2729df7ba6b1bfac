// Exports and checkpoints are JSON Lines. Each line is the very JSON that was hashed or signed, with one member added.
import { Tampering } from './chain-check';
import { openSeal, type Seal, type Signed } from './seals';
import type { KeyObject } from 'node:crypto';

const withMember = (json: string, name: string, value: string): string =>
  `${json.slice(0, -1)},"${name}":"${value}"}\n`;

export const eventLine = (body: string, hash: string): string => withMember(body, 'hash', hash);

export const sealLine = ({ body, signature }: Signed): string =>
  withMember(body, 'signature', signature.toString('base64url'));

export type Line = { seal: Seal } | { body: string; hash: string };

/** Checks the seals as they come, and that the file ends with its manifest. */
export async function* readLines(lines: AsyncIterable<string>, key: KeyObject): AsyncGenerator<Line> {
  let previous: Signed | undefined;
  let complete = false;
  let number = 0;
  for await (const line of lines) {
    number++;
    if (line.trim() === '') continue;
    if (complete) throw new Tampering(`Line ${number} comes after the manifest.`);
    const member = /,"(hash|signature)":"([\w-]+)"\}$/.exec(line);
    const body = member ? `${line.slice(0, member.index)}}` : line;
    if (member?.[1] !== 'signature') {
      yield { body, hash: member?.[2] ?? '' };
      continue;
    }
    const signed = { body, signature: Buffer.from(member[2]!, 'base64url') };
    const seal = openSeal(key, previous, signed, `Line ${number}`);
    [previous, complete] = [signed, seal.manifest !== undefined];
    yield { seal };
  }
  if (!complete) yield* cutShort();
}

function* cutShort(): Generator<Line> {
  // An empty seal lets the reader first name the event that is missing, if one is.
  yield { seal: { format: 1, previous: '', at: '' } };
  throw new Tampering('The file ends without its signed manifest: it was cut short.');
}
