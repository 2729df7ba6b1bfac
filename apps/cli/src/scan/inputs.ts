import { invalid, messageOf } from '@blotter/errors';
import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Part } from './mailbox-parts';
import type { ScanOptions } from './options';

export interface InputFile {
  path: string;
  /** The folders between the one that was named and the file. */
  folders: string[];
  /** A pipe, such as `<(command)`, can be read only once and only by this process. */
  isPipe?: boolean;
  /** Of a large mailbox. */
  part?: Part;
  /** Why it cannot be read. */
  fault?: string;
}

/** The files that the paths name or hold, in an order that does not depend on theirs. */
export function listInputs(paths: string[], { out, keyFile, tokens }: ScanOptions): InputFile[] {
  // A folder may hold the run's own secrets, and the results of the last run.
  const own = new Set([out, keyFile, tokens].flatMap((path) => (path === undefined ? [] : (identityOf(path) ?? []))));

  function walk(path: string, folders: string[], above: (string | undefined)[]): InputFile[] {
    const isNamed = above.length === 0;
    try {
      const stats = statSync(path);
      const identity = identityOf(path)!;
      if (own.has(identity) && !isNamed) return [];
      if (own.has(identity)) throw invalid('It is also the --out folder, the key or the tokens of this run.');
      if (stats.isFile()) return [{ path, folders: folders.slice(0, -1) }];
      if (!stats.isDirectory()) {
        if (isNamed) return [{ path, folders, isPipe: true }];
        throw invalid('It is neither a file nor a folder.');
      }
      if (above.includes(identity)) throw invalid('It links to a folder that holds it.');
      return readdirSync(path).flatMap((name) => walk(join(path, name), [...folders, name], [...above, identity]));
    } catch (error) {
      return [{ path, folders, fault: messageOf(error) }];
    }
  }

  const files = new Map(paths.flatMap((path) => walk(path, [], [])).map((file) => [resolve(file.path), file]));
  return [...files.keys()].sort().map((path) => files.get(path)!);
}

export const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** The same for every path to one file, through links and in any letter case. */
export function identityOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
  return stats && `${stats.dev}:${stats.ino}`;
}
