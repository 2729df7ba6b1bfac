import { once } from 'node:events';
import { pipeline, Readable } from 'node:stream';
import { constants, createGunzip, gzipSync } from 'node:zlib';

// A large file can give millions of tokens, and whatever is in a task is loaded at each read of it. So past this many,
// tokens are kept in a file of the task: a line for each, with the token, a tab and the value as JSON, in gzip members.
const MAX_INLINE_TOKENS = 2000;
/** About a megabyte. A whole file would be copied twice on its way out of the sandbox. */
const MEMBERS_PER_PIECE = 25;
const GZIP_START = 0x1f;

export type Tokens = Record<string, string>;

/** Collects tokens, and packs them as they come, since a map of millions would take more memory than their file. */
export class TokenCollector {
  private readonly recent = new Map<string, string>();
  private readonly packed: Buffer[] = [];

  set(token: string, value: string): void {
    if (this.recent.set(token, value).size > MAX_INLINE_TOKENS) this.packed.push(pack(this.takeRecent()));
  }

  /** The tokens not yet taken: as they are if they are few, and otherwise as the next piece of a token file. */
  take(): Tokens | Buffer {
    if (this.packed.length === 0) return Object.fromEntries(this.takeRecent());
    if (this.recent.size > 0) this.packed.push(pack(this.takeRecent()));
    return Buffer.concat(this.packed.splice(0, MEMBERS_PER_PIECE));
  }

  private takeRecent(): [string, string][] {
    const entries = [...this.recent];
    this.recent.clear();
    return entries;
  }
}

/** All that `take` has to give: the tokens, or their whole file. */
export async function takeAll(take: () => Promise<Tokens | Buffer>): Promise<Tokens | Buffer> {
  const pieces: Buffer[] = [];
  let next;
  while (Buffer.isBuffer((next = await take()))) pieces.push(next);
  return pieces.length > 0 ? Buffer.concat(pieces) : next;
}

function pack(entries: [string, string][]): Buffer {
  const lines = entries.map(([token, value]) => `${token}\t${JSON.stringify(value)}\n`);
  return gzipSync(lines.join(''), { level: constants.Z_BEST_SPEED });
}

export async function readTokens(
  file: AsyncIterable<Buffer> | Buffer[],
  isWanted: (token: string) => boolean,
): Promise<Tokens> {
  const tokens: Tokens = {};
  let rest = '';
  for await (const text of (await unpacked(file)).setEncoding('utf8') as AsyncIterable<string>) {
    const lines = (rest + text).split('\n');
    rest = lines.pop()!;
    for (const line of lines) {
      const token = line.slice(0, line.indexOf('\t'));
      if (isWanted(token)) tokens[token] = JSON.parse(line.slice(token.length + 1)) as string;
    }
  }
  return tokens;
}

/** The token files of older tasks are not compressed. */
async function unpacked(file: AsyncIterable<Buffer> | Buffer[]): Promise<Readable> {
  const stream = Readable.from(file, { objectMode: false });
  await once(stream, 'readable');
  const first = stream.read(1) as Buffer | null;
  stream.unshift(first);
  // An error reaches whoever reads the result.
  return first?.[0] === GZIP_START ? pipeline(stream, createGunzip(), () => undefined) : stream;
}
