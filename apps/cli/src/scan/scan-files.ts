import { closeDocuments, collectGarbageEarly, detectDocument, DocumentError, redactDocument } from '@blotter/documents';
import { invalid, messageOf } from '@blotter/errors';
import { statSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { progressBar } from './progress-bar';
import type { Mode, ScanOptions, Tools } from './scan';

/** A file that fails is reported, and the others go on. */
export async function scanFiles(
  mode: Mode,
  paths: string[],
  tools: Tools,
  { out, password }: ScanOptions,
): Promise<void> {
  if (mode === 'redact' && out === undefined && paths.length > 1)
    throw invalid('Several files need --out DIR for their results.');
  const destination = out === undefined ? standardOutput : await outputFolder(out, paths);
  collectGarbageEarly();
  for (const path of paths) {
    const name = basename(path);
    const bar = progressBar(name);
    try {
      const input = { bytes: await readFile(path), name };
      const options = { ...tools, password, onProgress: bar.update };
      if (mode === 'detect') {
        const entities = await detectDocument(input, options).finally(bar.clear);
        await destination(`${name}.json`, `${JSON.stringify({ file: path, entities })}\n`, true);
        continue;
      }
      const result = await redactDocument(input, options).finally(bar.clear);
      // An old Office file comes back in the newer format, under the extension of that.
      const kept = isConverted(name, result.name) ? basename(name, extname(name)) + extname(result.name) : name;
      await destination(kept, result.bytes, /^text\/|json$|[/+]xml$/.test(result.mediaType));
      console.error(summary(path, result));
      if (out !== undefined && result.name !== kept && result.name !== name)
        console.error(`  Its name holds personal data, and was kept. A safe one: ${result.name}`);
    } catch (error) {
      const cure =
        error instanceof DocumentError && error.code.startsWith('password') ? ' Give it with --password.' : '';
      console.error(`blotter: ${path}: ${messageOf(error)}${cure}`);
      process.exitCode = 1;
    }
  }
  await closeDocuments();
}

type Destination = (name: string, content: Buffer | string, isText: boolean) => Promise<void> | void;

const standardOutput: Destination = (_name, content, isText) => {
  if (process.stdout.isTTY && !isText)
    throw new Error('The result is not text. Give --out DIR, or redirect the output.');
  process.stdout.write(content);
};

async function outputFolder(folder: string, inputs: string[]): Promise<Destination> {
  await mkdir(folder, { recursive: true });
  const inputIds = new Set(inputs.map(identityOf));
  const written = new Set<string | undefined>();
  return async (name, content) => {
    const path = join(folder, name);
    const existing = identityOf(path);
    if (existing && inputIds.has(existing))
      throw new Error(`The result would overwrite the input ${path}. Choose another --out folder.`);
    if (existing && written.has(existing))
      throw new Error(`Another file's result is already named ${name}. Redact the two into different folders.`);
    await writeFile(path, content);
    written.add(identityOf(path));
  };
}

/** The same for every path to one file, through links and in any letter case. */
function identityOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
  return stats && `${stats.dev}:${stats.ino}`;
}

const isConverted = (before: string, after: string): boolean =>
  extname(after).toLowerCase() === `${extname(before).toLowerCase()}x` && extname(before) !== '';

function summary(path: string, { counts, removed }: { counts: Record<string, number>; removed: string[] }): string {
  const found = Object.entries(counts).map(([type, count]) => `${count} ${type}`);
  return `${path}: ${found.length > 0 ? `replaced ${found.join(', ')}` : 'found nothing'}${removed.length > 0 ? `; removed ${removed.join(', ')}` : ''}`;
}
