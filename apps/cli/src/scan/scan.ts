import { openText } from '@blotter/documents';
import { invalid, messageOf } from '@blotter/errors';
import {
  createReplacer,
  createScanner,
  detectContents,
  redactContents,
  type Replacer,
  type Scanner,
} from '@blotter/pii';
import type { Policy } from '@blotter/policy';
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';

export interface ScanOptions {
  out?: string;
  policy?: string;
  password?: string;
  encoding?: string;
  keepNames?: boolean;
}

export type Mode = 'detect' | 'redact';

/** One run has one scanner and one key, so a value gets the same token in all its files, and no other run's. */
export interface Tools {
  scanner: Scanner;
  replacer: Replacer;
}

export async function scan(mode: Mode, files: string[], options: ScanOptions): Promise<void> {
  const policy = options.policy === undefined ? {} : await readPolicy(options.policy);
  // Nothing restores this run's tokens, so they are not kept.
  const replacer = createReplacer(policy, randomBytes(32), { set: () => undefined });
  const tools = { scanner: createScanner(policy), replacer };
  if (files.length > 0) return (await import('./scan-files.js')).scanFiles(mode, files, tools, options);
  if (options.out !== undefined) throw invalid('--out needs files. Standard input goes to standard output.');
  if (process.stdin.isTTY) console.error('Reading standard input. End it with Ctrl-D.');
  const input = await openText(await buffer(process.stdin), options.encoding).catch((error: unknown) => {
    throw invalid(`standard input: ${messageOf(error)}`);
  });
  process.stdout.write(mode === 'detect' ? findingsIn(input.text, tools) : input.encode(redacted(input.text, tools)));
}

const findingsIn = (text: string, { scanner }: Tools): string =>
  `${JSON.stringify({ entities: detectContents([{ text }], scanner)[0] })}\n`;

const redacted = (text: string, { scanner, replacer }: Tools): string =>
  (redactContents([{ text }], scanner, replacer)[0]!.content as { text: string }).text;

async function readPolicy(path: string): Promise<Policy> {
  const { parsePolicy } = await import('@blotter/policy');
  try {
    const policy = parsePolicy(JSON.parse(new TextDecoder().decode(await readFile(path))));
    if (policy.review) throw new Error('policy.review needs the server, where a reviewer can answer');
    return policy;
  } catch (error) {
    throw invalid(`${path}: ${messageOf(error)}`);
  }
}
