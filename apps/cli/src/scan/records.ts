import { invalid } from '@blotter/errors';
import { REPORT_HEADING, reportLines } from '@blotter/pii';
import { fstatSync, openSync, writeFileSync } from 'node:fs';
import { identityOf } from './inputs';
import type { Run } from './options';
import { TokenFile, type Tokens } from './token-file';

const ROWS_PER_WRITE = 10_000;

/** What a run keeps besides its results, where it was asked to. */
export interface Records {
  /** Comes before the result that holds the tokens, so that none is ever given out and lost. */
  addTokens(tokens: Tokens): void;
  addRows(file: string, rows: string[]): void;
}

/** @param inputs The identities of the files that the report must not overwrite. */
export async function openRecords({ key, options }: Run, inputs: ReadonlySet<string | undefined>): Promise<Records> {
  const tokenFile = options.tokens === undefined ? undefined : new TokenFile(options.tokens, key);
  await tokenFile?.prepare();
  let report: number | undefined;
  if (options.report !== undefined) {
    const existing = identityOf(options.report);
    const stdin = fstatSync(0, { bigint: true });
    const others = [options.keyFile, options.tokens, options.policy].flatMap((path) => (path ? identityOf(path) : []));
    if (stdin.isFile()) others.push(`${stdin.dev}:${stdin.ino}`);
    if (existing && (inputs.has(existing) || others.includes(existing)))
      throw invalid(`The report would overwrite the input ${options.report}. Choose another --report file.`);
    report = openSync(options.report, 'w');
    writeFileSync(report, REPORT_HEADING);
  }
  return {
    addTokens: (tokens) => tokenFile?.add(tokens),
    addRows(file, rows) {
      for (let at = 0; report !== undefined && at < rows.length; at += ROWS_PER_WRITE)
        writeFileSync(report, reportLines(file, rows.slice(at, at + ROWS_PER_WRITE)));
    },
  };
}
