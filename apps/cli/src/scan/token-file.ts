// A line for each batch of tokens, sealed and in base64. Runs add to the file, so an earlier result stays restorable.
import { open, seal } from '@blotter/crypto';
import { invalid } from '@blotter/errors';
import { hkdfSync } from 'node:crypto';
import { appendFileSync, createReadStream, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';

export type Tokens = [token: string, value: string][];

const PLACE = 'blotter tokens 1';
const BATCH = 5000;

export class TokenFile {
  private readonly key: Buffer;

  constructor(
    private readonly path: string,
    key: Uint8Array,
  ) {
    this.key = Buffer.from(hkdfSync('sha256', key, '', PLACE, 32));
  }

  /** Makes sure that the file can be added to, and is no other file or key's. */
  async prepare(): Promise<void> {
    const batches = this.batches();
    if (existsSync(this.path)) await batches.next().finally(() => batches.return());
    appendFileSync(this.path, '', { mode: 0o600 });
  }

  add(tokens: Tokens): void {
    for (let at = 0; at < tokens.length; at += BATCH) {
      const sealed = seal(this.key, PLACE, JSON.stringify(tokens.slice(at, at + BATCH)));
      // The break comes first, so that a line which a killed run left unfinished spoils no other.
      appendFileSync(this.path, `\n${sealed.toString('base64')}`);
    }
  }

  async *batches(): AsyncGenerator<Tokens, void> {
    const input = createReadStream(this.path);
    let hasOpened = false;
    try {
      for await (const line of createInterface({ input })) {
        if (!line) continue;
        const tokens = this.opened(line);
        if (!tokens && !hasOpened) throw invalid(`${this.path} is no file of tokens that was sealed with this key.`);
        hasOpened = true;
        if (tokens) yield tokens;
        else console.error(`blotter: A line of ${this.path} is damaged, and its tokens stay unknown.`);
      }
    } finally {
      input.destroy();
    }
  }

  private opened(line: string): Tokens | undefined {
    try {
      return JSON.parse(open(this.key, PLACE, Buffer.from(line, 'base64')).toString()) as Tokens;
    } catch {
      return undefined;
    }
  }
}
