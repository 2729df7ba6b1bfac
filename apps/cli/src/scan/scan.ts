import { invalid, messageOf } from '@blotter/errors';
import { parsePolicy, PRESETS, type Policy } from '@blotter/policy';
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { readOrMakeKey } from './key-file';
import type { Mode, ScanOptions } from './options';

export async function scan(mode: Mode, paths: string[], options: ScanOptions): Promise<void> {
  const policy = await policyOf(options);
  if (options.tokens !== undefined && options.keyFile === undefined)
    throw invalid('--tokens needs --key-file, whose key seals them.');
  if (paths.length === 0 && options.out !== undefined)
    throw invalid('--out needs files. Standard input goes to standard output.');
  const key = options.keyFile === undefined ? randomBytes(32) : readOrMakeKey(options.keyFile);
  const run = { mode, policy, key, options };
  const unmatched =
    paths.length > 0
      ? await (await import('./scan-files.js')).scanFiles(run, paths)
      : await (await import('./scan-stream.js')).scanStream(run);
  for (const name of unmatched)
    console.error(`blotter: No field matches ${JSON.stringify(name)} of the policy. Check its spelling.`);
}

async function policyOf({ policy: path, preset: name }: ScanOptions): Promise<Policy> {
  const preset = PRESETS.find((each) => each === name);
  if (name !== undefined && !preset) throw invalid(`--preset must be one of ${PRESETS.join(', ')}.`);
  const policy = path === undefined ? {} : await readPolicy(path);
  if (preset && policy.preset && preset !== policy.preset)
    throw invalid(`--preset is ${preset}, but ${path} names ${policy.preset}. Leave one of them out.`);
  return preset ? { ...policy, preset } : policy;
}

async function readPolicy(path: string): Promise<Policy> {
  try {
    const policy = parsePolicy(JSON.parse(new TextDecoder().decode(await readFile(path))));
    if (policy.review) throw new Error('policy.review needs the server, where a reviewer can answer');
    return policy;
  } catch (error) {
    throw invalid(`${path}: ${messageOf(error)}`);
  }
}
