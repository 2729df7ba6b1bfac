import { hasCode } from '@blotter/errors';
import { appendFile, mkdir, rm, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { identityOf } from './inputs';

/** A file's or folder's name in the input, and the one that it should have in the result. */
export interface Name {
  original: string;
  wanted: string;
}

/** Writes results, and never over an input or another result. */
export class OutputFolder {
  private readonly written = new Set<string | undefined>();
  /** Each folder of the input, with its counterpart here. */
  private readonly folders = new Map<string, string>();
  private readonly takenFolders = new Set<string>();

  /** @param inputs The identities of the files that must stay. */
  constructor(
    private readonly root: string,
    private readonly inputs: ReadonlySet<string | undefined>,
  ) {}

  /** Gives the path, within this folder, that it wrote. */
  async write(folders: Name[], { original, wanted }: Name, content: Buffer | string): Promise<string> {
    const folder = this.folderFor(folders);
    await mkdir(join(this.root, folder), { recursive: true });
    const identityAt = (name: string) => identityOf(join(this.root, folder, name));
    const name = original === wanted ? wanted : untaken(wanted, (each) => this.written.has(identityAt(each)));
    const path = join(this.root, folder, name);
    const existing = identityAt(name);
    if (existing && this.inputs.has(existing))
      throw new Error(`The result would overwrite the input ${path}. Choose another --out folder.`);
    if (existing && this.written.has(existing))
      throw new Error(`Another file's result is already named ${name}. Redact the two into different folders.`);
    await writeFile(path, content).catch(async (error: unknown) => {
      // Half a result would pass for a whole one.
      if (hasCode(error, 'ENOSPC')) await rm(path, { force: true });
      throw error;
    });
    this.written.add(identityAt(name));
    return join(folder, name);
  }

  append(written: string, content: Buffer | string): Promise<void> {
    return appendFile(join(this.root, written), content);
  }

  remove(written: string): Promise<void> {
    this.written.delete(identityOf(join(this.root, written)));
    return rm(join(this.root, written), { force: true });
  }

  private folderFor(names: Name[]): string {
    let [source, target] = ['', ''];
    for (const { original, wanted } of names) {
      source = join(source, original);
      const parent = target;
      target =
        this.folders.get(source) ??
        join(
          parent,
          untaken(wanted, (each) => this.takenFolders.has(join(parent, each))),
        );
      this.folders.set(source, target);
      this.takenFolders.add(target);
    }
    return target;
  }
}

/** Two people's files may both become `[PERSON].pdf`. */
function untaken(wanted: string, isTaken: (name: string) => boolean): string {
  const { name: stem, ext } = parse(wanted);
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = `${stem} (${number})${ext}`;
  return name;
}
