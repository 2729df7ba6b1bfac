import { invalid, messageOf } from '@blotter/errors';
import type { Remembered } from '@blotter/pii';
import { mkdir } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import type { FileResult } from './file-scanner';
import { inOrder } from './in-order';
import { identityOf, isFolder, listInputs, type InputFile } from './inputs';
import { JoinedResult } from './joined-result';
import { withMailboxesInParts } from './mailbox-parts';
import type { Run } from './options';
import { OutputFolder } from './output-folder';
import { writeOut } from './pieces';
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
  const files = await withMailboxesInParts(listInputs(paths, options));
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
    let done = 0;
    let current: { result: JoinedResult; written?: string } | undefined;
    for await (const [{ path, part }, outcome] of inOrder(scanners, files, scan)) {
      bar.clear();
      if (!part?.start) current = { result: new JoinedResult(path) };
      // An earlier part has failed.
      if (!current) continue;
      try {
        if (outcome.status === 'rejected') throw outcome.reason;
        const { value } = outcome;
        const isLast = part?.isLast ?? true;
        records.addTokens(value.tokens);
        const content = current.result.add(value, isLast);
        if (!folder) await print(content, value);
        else if (current.written) await folder.append(current.written, content);
        else current.written = await folder.write(value.folders, value.name, content);
        records.addRows(current.written ?? value.name.wanted, value.rows);
        if (isLast) summary.add(path, current.result.total!, current.written);
      } catch (error) {
        // Half a result would pass for a whole one.
        if (current.written) await folder?.remove(current.written);
        current = undefined;
        summary.leaveOut(path, messageOf(error));
      }
      bar.update(++done, files.length);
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

async function print(content: Buffer | string, { isText }: FileResult): Promise<undefined> {
  if (process.stdout.isTTY && !isText)
    throw new Error('The result is not text. Give --out DIR, or redirect the output.');
  await writeOut(content);
}
