import { invalid, messageOf } from '@blotter/errors';
import type { Remembered } from '@blotter/pii';
import { mkdir } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import type { FileResult } from './file-scanner';
import { inOrder } from './in-order';
import { identityOf, isFolder, listInputs, type InputFile } from './inputs';
import type { Run } from './options';
import { OutputFolder } from './output-folder';
import { progressBar } from './progress-bar';
import { openRecords } from './records';
import { ScannerProcess, type Scanning } from './scanner-process';
import { Summary } from './summary';

/** A file that fails is named and left out, and the others go on. Gives the policy's fields that matched nothing. */
export async function scanFiles(run: Run, paths: string[]): Promise<string[]> {
  const { mode, options } = run;
  if (mode === 'redact' && options.out === undefined && (paths.length > 1 || paths.some(isFolder)))
    throw invalid('Several files need --out DIR for their results.');
  if (options.out !== undefined) await mkdir(options.out, { recursive: true });
  const files = listInputs(paths, options);
  if (files.length === 0) throw invalid(`There is no file in ${paths.join(', ')}.`);
  const inputs = new Set(files.flatMap(({ path, fault }) => (fault ? [] : identityOf(path))));
  const records = await openRecords(run, inputs);
  for (const path of [options.keyFile, options.tokens, options.report, options.policy])
    if (path !== undefined) inputs.add(identityOf(path));
  const folder = options.out === undefined ? undefined : new OutputFolder(options.out, inputs);

  const summary = new Summary(mode);
  const bar = progressBar(mode === 'detect' ? 'listing' : 'redacting');
  const { scanners, close } = await startScanners(run, files);
  try {
    if (files.length > 1) await shareValues(scanners, files);
    const scan = (scanner: Scanning, file: InputFile) =>
      file.fault ? Promise.reject(new Error(file.fault)) : scanner.scan(file);
    for await (const [{ path }, outcome] of inOrder(scanners, files, scan)) {
      bar.clear();
      try {
        if (outcome.status === 'rejected') throw outcome.reason;
        const result = outcome.value;
        records.addTokens(result.tokens);
        const written = folder ? await folder.write(result.folders, result.name, result.content) : print(result);
        records.addRows(written ?? result.name.wanted, result.rows);
        summary.add(path, result, written);
      } catch (error) {
        summary.leaveOut(path, messageOf(error));
      }
      bar.update(summary.files, files.length);
    }
  } finally {
    bar.clear();
    await close();
  }
  return summary.end();
}

async function startScanners(
  run: Run,
  files: InputFile[],
): Promise<{ scanners: Scanning[]; close(this: void): unknown }> {
  const jobs = Math.min(run.options.jobs ?? availableParallelism(), files.length);
  if (jobs > 1 && !files.some(({ isPipe }) => isPipe)) {
    const scanners = Array.from({ length: jobs }, () => new ScannerProcess(run));
    return { scanners, close: () => scanners.forEach((scanner) => scanner.close()) };
  }
  const [{ FileScanner }, { closeDocuments }] = [await import('./file-scanner.js'), await import('@blotter/documents')];
  const onPage = files.length === 1 ? progressBar(basename(files[0]!.path)).update : undefined;
  return { scanners: [new FileScanner(run, onPage)], close: closeDocuments };
}

/** Reads every file once before any is written, so that a value found in one is found in all, with one type. */
async function shareValues(scanners: Scanning[], files: InputFile[]): Promise<void> {
  const readable = files.filter(({ fault, isPipe }) => !fault && !isPipe);
  const bar = progressBar('reading');
  const best = new Map<string, Remembered>();
  let done = 0;
  for await (const [, outcome] of inOrder(scanners, readable, (scanner, file) => scanner.survey(file))) {
    // A file that fails here fails again later, and is named then.
    for (const found of outcome.status === 'fulfilled' ? outcome.value : []) {
      const rival = best.get(found.value);
      if (!rival || bySureness(found, rival) < 0) best.set(found.value, found);
    }
    bar.update(++done, readable.length);
  }
  const values = [...best.values()].sort(bySureness);
  await Promise.all(scanners.map((scanner) => scanner.share(values)));
}

const compare = (a: string, b: string) => Number(a > b) - Number(a < b);

/** The surest first. The rest of the order only makes it the same whatever the files are called. */
const bySureness = (a: Remembered, b: Remembered): number =>
  (b.score ?? 0) - (a.score ?? 0) || compare(a.type, b.type) || compare(a.value, b.value);

function print({ content, isText }: FileResult): undefined {
  if (process.stdout.isTTY && !isText)
    throw new Error('The result is not text. Give --out DIR, or redirect the output.');
  process.stdout.write(content);
}
