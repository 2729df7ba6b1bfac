import { restoreContent } from '@blotter/pii';
import { readKey } from './key-file';
import { Input, piecesOf, writeOut } from './pieces';
import { TokenFile } from './token-file';

export async function restore(options: { keyFile: string; tokens: string; encoding?: string }): Promise<void> {
  const values = new Map<string, string>();
  for await (const batch of new TokenFile(options.tokens, readKey(options.keyFile)).batches())
    for (const [token, value] of batch) values.set(token, value);

  let unknownCount = 0;
  let example: string | undefined;
  for await (const piece of piecesOf(await new Input().start(), options.encoding)) {
    const { content, unknown } = restoreContent({ text: piece.text }, (token) => values.get(token));
    unknownCount += unknown.length;
    example ??= unknown[0];
    await writeOut(piece.encode((content as { text: string }).text));
  }
  if (example)
    console.error(`blotter: Tokens that are not in ${options.tokens} were left: ${unknownCount}, such as ${example}.`);
}
