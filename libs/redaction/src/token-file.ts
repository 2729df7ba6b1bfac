import { StringDecoder } from 'node:string_decoder';

// A large file can give millions of tokens, and whatever is in a task is loaded at each read of it. So past this many,
// tokens are kept in a file of the task: a line for each, with the token, a tab and the value as JSON.
const MAX_INLINE_TOKENS = 2000;
const LINES_PER_CHUNK = 10_000;

export type Tokens = Record<string, string>;

/** The tokens after the first `skip`: as they are if they are few, and otherwise as a token file. */
export function packTokens(all: ReadonlyMap<string, string>, skip: number): Tokens | Buffer {
  const inline = all.size - skip <= MAX_INLINE_TOKENS;
  const tokens: Tokens = {};
  const chunks: Buffer[] = [];
  let lines: string[] = [];
  for (const [token, value] of all) {
    if (skip-- > 0) continue;
    if (inline) tokens[token] = value;
    else if (lines.push(`${token}\t${JSON.stringify(value)}\n`) === LINES_PER_CHUNK) {
      chunks.push(Buffer.from(lines.join('')));
      lines = [];
    }
  }
  return inline ? tokens : Buffer.concat([...chunks, Buffer.from(lines.join(''))]);
}

export async function readTokens(
  file: AsyncIterable<Buffer> | Buffer[],
  isWanted: (token: string) => boolean,
): Promise<Tokens> {
  const tokens: Tokens = {};
  const decoder = new StringDecoder();
  let rest = '';
  for await (const chunk of file) {
    const lines = (rest + decoder.write(chunk)).split('\n');
    rest = lines.pop()!;
    for (const line of lines) {
      const token = line.slice(0, line.indexOf('\t'));
      if (isWanted(token)) tokens[token] = JSON.parse(line.slice(token.length + 1)) as string;
    }
  }
  return tokens;
}
