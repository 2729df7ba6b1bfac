import { hasCode } from '@blotter/errors';
import { mkdir, open, readdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ObjectStore } from './object-store';

export class DiskStore implements ObjectStore {
  constructor(private readonly root: string) {}

  async put(folder: string, name: string, chunks: Buffer[]): Promise<void> {
    await mkdir(join(this.root, folder), { recursive: true, mode: 0o700 });
    await writeFile(join(this.root, folder, name), chunks, { mode: 0o600 });
    // An event will refer to the file, so its bytes and its name must outlast a power cut too.
    for (const path of [join(this.root, folder, name), join(this.root, folder), this.root]) {
      const handle = await open(path);
      await handle.sync().finally(() => handle.close());
    }
  }

  async get(folder: string, name: string): Promise<AsyncIterable<Buffer> | undefined> {
    try {
      return (await open(join(this.root, folder, name))).createReadStream({ highWaterMark: 256 * 1024 });
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return undefined;
      throw error;
    }
  }

  async list(folder: string): Promise<string[]> {
    try {
      return await readdir(join(this.root, folder));
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return [];
      throw error;
    }
  }

  async remove(folder: string, names: string[]): Promise<void> {
    for (const name of names) await rm(join(this.root, folder, name), { force: true });
    // Fails, as it should, while the folder holds other files.
    await rmdir(join(this.root, folder)).catch(() => undefined);
  }
}
