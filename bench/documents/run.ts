// npx tsx bench/documents/run.ts [formats | large [FILE...] | latency | peer [FOLDER]]
// `peer` needs PYTHON to name a Python with pymupdf, presidio-analyzer and spaCy's en_core_web_lg.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PdfiumDocument } from '../../libs/documents/src/pdf/pdfium';
import { FILES } from './files';
import { reset } from './prose';
import { Server } from './server';

const MB = 1_000_000;
const GRAIN = 24;
/**
 * The arguments that make each file about 50 MB on disk. A text PDF reaches the limit on pages first, and slides of prose
 * that on parts. The DOCX of prose has 50 MB of XML.
 */
const LARGE = {
  'text.pdf': [10_000],
  'scan.pdf': [7, GRAIN],
  'scan.tiff': [6, GRAIN],
  'scan.png': [6, GRAIN],
  'scan.jpg': [7, GRAIN],
  'scan.docx': [6, GRAIN],
  'scan.pptx': [6, GRAIN],
  'prose.docx': [50 * MB],
  'prose.pptx': [4.5 * MB],
  'records.xlsx': [148 * MB],
  'prose.txt': [50 * MB],
  'records.txt': [48.5 * MB],
  'records.csv': [50 * MB],
  'records.json': [50 * MB],
  'records.xml': [50 * MB],
};

const round = (number: number) => Number(number.toPrecision(3));
const isPaged = (name: string) => /^(?:text|scan)\./.test(name);

async function make(folder: string, name: string, ...size: number[]) {
  const path = join(folder, `${readdirSync(folder).length}-${name}`);
  writeFileSync(path, await FILES[name](...size));
  return path;
}

function makeLarge(folder: string, name: string, share = 1) {
  const [size, ...rest] = LARGE[name];
  reset();
  return make(folder, name, Math.round(size * share), ...rest);
}

function measure(
  paths: string[],
  command = [process.execPath, '--max-old-space-size=716', join(__dirname, 'measure.mjs')],
) {
  const env = { ...process.env, MALLOC_ARENA_MAX: '2' };
  return JSON.parse(
    execFileSync(command[0], [...command.slice(1), ...paths], { env })
      .toString()
      .trim()
      .split('\n')
      .at(-1),
  );
}

async function row(folder: string, name: string, size: number[]) {
  reset();
  const warmUp = await make(folder, name, isPaged(name) ? 1 : MB / 50);
  const path = await make(folder, name, ...size);
  const { cpuSeconds, megabytes, found } = measure([warmUp, path]);
  const rate = isPaged(name)
    ? `${round(size[0] / cpuSeconds)} pages`
    : `${round(size[0] / MB / cpuSeconds)} MB unpacked`;
  return {
    name,
    fileMB: round(statSync(path).size / MB),
    found,
    cpuSeconds: round(cpuSeconds),
    perCpuSecond: rate,
    peakMB: round(megabytes),
  };
}

const SUITES = {
  async formats(folder: string) {
    const rows = [];
    for (const name in FILES) rows.push(await row(folder, name, [name === 'text.pdf' ? 200 : isPaged(name) ? 1 : MB]));
    console.table(rows);
  },

  /** Each at a fifth of the size too, which shows whether time is linear in size. */
  large: (folder: string, ...names: string[]) =>
    Server.use(async (server) => {
      for (const name of names.length > 0 ? names : Object.keys(LARGE)) {
        const rows = [];
        for (const share of [1 / 5, 1]) {
          const path = await makeLarge(folder, name, share);
          rows.push({ name, fileMB: round(statSync(path).size / MB), ...(await server.redact(path)).figures });
        }
        console.table(rows);
      }
    }),

  /** Short texts alone and beside a large file, which is then canceled. */
  latency: (folder: string) =>
    Server.use(async (server) => {
      await server.textLatency();
      const rows = [{ beside: 'nothing', ...(await server.textLatency()) }];
      for (const name of ['records.csv', 'scan.pdf'])
        rows.push({ beside: name, ...(await server.latencyBeside(await makeLarge(folder, name))) });
      console.table(rows);
    }),

  async peer(folder: string, ownFiles?: string) {
    reset();
    const sets: Record<string, string[]> = { letters: [], reports: [] };
    const warmUp = await make(folder, 'text.pdf', 10);
    for (let count = 0; count < 40; count++) sets.letters.push(await make(folder, 'text.pdf', 1));
    for (let count = 0; count < 3; count++) sets.reports.push(await make(folder, 'text.pdf', 20));
    if (ownFiles) sets.folder = readdirSync(ownFiles).map((name) => join(ownFiles, name));

    const rows = [];
    for (const [set, paths] of Object.entries(sets)) {
      let pages = 0;
      for (const path of paths)
        pages += await PdfiumDocument.use(readFileSync(path), undefined, (pdf) => pdf.pageCount);
      const ours = measure([warmUp, ...paths]);
      const theirs = measure(
        [warmUp, ...paths],
        [process.env.PYTHON ?? 'python3', join(__dirname, 'pymupdf_presidio.py')],
      );
      for (const [name, { seconds, cpuSeconds, megabytes, found }] of Object.entries({
        Blotter: ours,
        'PyMuPDF, Presidio': theirs,
      })) {
        const rates = { pagesPerSecond: round(pages / seconds), perCpuSecond: round(pages / cpuSeconds) };
        rows.push({ set, name, pages, found, ...rates, peakMB: round(megabytes) });
      }
    }
    console.table(rows);
  },
};

export async function run(suite = 'formats', ...options: string[]) {
  const folder = mkdtempSync(join(tmpdir(), 'blotter-bench-'));
  try {
    await SUITES[suite](folder, ...options);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

if (require.main === module) void run(...process.argv.slice(2));
