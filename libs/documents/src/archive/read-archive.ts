import { extname } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { corrupt, DocumentError, tooLarge } from '../document-error.js';
import type { Format } from '../format.js';
import { writeZip, ZipArchive } from '../office/zip.js';
import { inspectName, withExtension } from './member-names.js';

/** The result has no times, comments or empty folders. */
export const readZip: Format = async (bytes, job) => {
  const zip = await ZipArchive.open(bytes, job.limits.parts);
  job.unpacked(zip.members.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0));
  /** Each name of a folder or file is read once, so that a folder stays one. */
  const edited = new Map<string, string>();
  const results: Array<{ steps: string[]; bytes: Buffer; extension?: string }> = [];
  for (const entry of zip.members) {
    if (!ZipArchive.canUnpack(entry)) {
      job.removed('members that are encrypted or packed in an unusual way');
      continue;
    }
    const steps = entry.filename.split(/[/\\]/).filter((step) => !/^\.*$/.test(step));
    const place = { member: entry.filename };
    for (const step of steps.filter((each) => !edited.has(each))) {
      edited.set(step, step);
      inspectName(step, job, place, (name) => edited.set(step, name));
    }
    const input = { bytes: await zip.read(entry), name: steps.at(-1) };
    job.member(input, place, (redacted) => redacted && results.push({ steps, ...redacted }));
  }
  return () => {
    const taken = new Set<string>();
    return writeZip(
      results.map(({ steps, bytes, extension }) => {
        const wanted = withExtension(steps.map((step) => edited.get(step) || '_').join('/') || '_', extension);
        const ending = extname(wanted);
        let path = wanted;
        for (let number = 2; taken.has(path.toLowerCase()); number++)
          path = `${wanted.slice(0, wanted.length - ending.length)} (${number})${ending}`;
        taken.add(path.toLowerCase());
        return [path, bytes] as const;
      }),
    );
  };
};

export const readGzip: Format = (packed, job) => {
  const { unpackedBytes } = job.limits;
  let bytes: Buffer;
  try {
    bytes = gunzipSync(packed, { maxOutputLength: unpackedBytes, chunkSize: 1 << 20 });
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE'
      ? tooLarge('bytes when unpacked', unpackedBytes)
      : corrupt('gzip file');
  }
  job.unpacked(bytes.length);
  let result: Buffer | undefined;
  job.member({ bytes, name: job.name?.replace(/\.gz$/i, '') }, {}, (redacted) => (result = redacted?.bytes));
  return () => {
    if (result) return gzipSync(result);
    throw new DocumentError(
      'unsupported',
      'What the gzip file holds cannot be inspected. Unpack it; for a tar file, use ZIP.',
    );
  };
};
