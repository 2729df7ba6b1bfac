import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { corrupt, DocumentError } from '../document-error.js';
import type { Format } from '../format.js';
import { readOffice } from '../office/read-office.js';

/** Naming the filter stops LibreOffice from guessing at another format. */
const FILTERS = { doc: 'MS Word 97', xls: 'MS Excel 97', ppt: 'MS PowerPoint 97' };
const TIMEOUT_MS = 300_000;
/** The file is a stranger's: it may run no macro, and load nothing that it links to. */
const SETTINGS = `<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
  <item oor:path="/org.openoffice.Office.Common/Security/Scripting">
    <prop oor:name="DisableMacrosExecution"><value>true</value></prop>
    <prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
  </item>
</oor:items>`;

/** Old Office files keep deleted text in places that no edit can reach, so they are converted first. */
export function readLegacy(format: keyof typeof FILTERS): Format {
  return async (bytes, job) => {
    const converted = await convert(bytes, format);
    job.removed(`the old .${format} format (converted to .${format}x)`);
    return readOffice(converted, job);
  };
}

async function convert(bytes: Buffer, format: keyof typeof FILTERS): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), 'blotter-'));
  try {
    await mkdir(join(folder, 'user'));
    await writeFile(join(folder, 'user', 'registrymodifications.xcu'), SETTINGS);
    await writeFile(join(folder, `file.${format}`), bytes);
    const options = [
      `-env:UserInstallation=${pathToFileURL(folder).href}`,
      '--headless',
      `--infilter=${FILTERS[format]}`,
    ];
    const env = { ...process.env, TMPDIR: folder };
    await promisify(execFile)('soffice', [...options, '--convert-to', `${format}x`, `file.${format}`], {
      cwd: folder,
      env,
      timeout: TIMEOUT_MS,
    });
    return await readFile(join(folder, `file.${format}x`));
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT' || !syscall?.startsWith('spawn'))
      throw corrupt(`.${format} file`, 'LibreOffice cannot open it, perhaps for want of a password');
    throw new DocumentError(
      'unsupported',
      `A .${format} file needs LibreOffice, which is not installed. Save it as .${format}x and send that.`,
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
