import { closeDocuments, collectGarbageEarly, detectDocument, DocumentError, redactDocument } from '@blotter/documents';
import { hasCode, invalid, messageOf } from '@blotter/errors';
import { statSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, extname, join, parse } from 'node:path';
import { progressBar } from './progress-bar';
import type { Mode, ScanOptions, Tools } from './scan';

// A name is a few words with no sentence around them, and a result that is renamed for nothing is hard to find.
const SURE_IN_A_NAME = 0.75;

/** A file that fails is reported, and the others go on. */
export async function scanFiles(
  mode: Mode,
  paths: string[],
  tools: Tools,
  { out, password, encoding, keepNames }: ScanOptions,
): Promise<void> {
  if (mode === 'redact' && out === undefined && paths.length > 1)
    throw invalid('Several files need --out DIR for their results.');
  const destination = out === undefined ? standardOutput : await outputFolder(out, paths);
  collectGarbageEarly();
  for (const path of paths) {
    const name = basename(path);
    const bar = progressBar(name);
    try {
      const input = {
        bytes: await readFile(path),
        name,
        mediaType: encoding && `application/octet-stream; charset=${encoding}`,
      };
      const options = { ...tools, password, nameThreshold: SURE_IN_A_NAME, onProgress: bar.update };
      if (mode === 'detect') {
        const entities = await detectDocument(input, options).finally(bar.clear);
        await destination(`${name}.json`, `${JSON.stringify({ file: path, entities })}\n`, { isText: true });
        continue;
      }
      const result = await redactDocument(input, options).finally(bar.clear);
      // An old Office file comes back in the newer format, under the extension of that.
      const kept = isConverted(name, result.name) ? basename(name, extname(name)) + extname(result.name) : name;
      const isRenamed = !keepNames && result.name !== kept;
      const isText = /^text\/|(json|[/+]xml)(;|$)/.test(result.mediaType);
      const written = await destination(isRenamed ? result.name : kept, result.bytes, { isText, isRenamed });
      console.error(summary(path, result) + (isRenamed && written ? `; written as ${written}` : ''));
    } catch (error) {
      const cure =
        error instanceof DocumentError && error.code.startsWith('password') ? ' Give it with --password.' : '';
      console.error(`blotter: ${path}: ${messageOf(error)}${cure}`);
      process.exitCode = 1;
    }
  }
  await closeDocuments();
}

/** Gives the name under which it wrote a file. */
type Destination = (
  name: string,
  content: Buffer | string,
  about: { isText: boolean; isRenamed?: boolean },
) => Promise<string> | undefined;

const standardOutput: Destination = (_name, content, { isText }) => {
  if (process.stdout.isTTY && !isText)
    throw new Error('The result is not text. Give --out DIR, or redirect the output.');
  process.stdout.write(content);
};

async function outputFolder(folder: string, inputs: string[]): Promise<Destination> {
  await mkdir(folder, { recursive: true });
  const inputIds = new Set(inputs.map(identityOf));
  const written = new Set<string | undefined>();
  return async (wanted, content, { isRenamed }) => {
    const { name: stem, ext } = parse(wanted);
    let name = wanted;
    // Two people's files may both become "[PERSON].pdf".
    for (let number = 2; isRenamed && written.has(identityOf(join(folder, name))); number++)
      name = `${stem} (${number})${ext}`;
    const path = join(folder, name);
    const existing = identityOf(path);
    if (existing && inputIds.has(existing))
      throw new Error(`The result would overwrite the input ${path}. Choose another --out folder.`);
    if (existing && written.has(existing))
      throw new Error(`Another file's result is already named ${name}. Redact the two into different folders.`);
    await writeFile(path, content).catch(async (error: unknown) => {
      // Half a result would pass for a whole one.
      if (hasCode(error, 'ENOSPC')) await rm(path, { force: true });
      throw error;
    });
    written.add(identityOf(path));
    return name;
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
