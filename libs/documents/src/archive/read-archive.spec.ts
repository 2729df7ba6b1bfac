import { gunzipSync, gzipSync } from 'node:zlib';
import { detectDocument, redactDocument } from '..';
import { unpack } from '../../test/office-files';
import { redact, replacing, scanner } from '../../test/redact';
import { writeZip } from '../office/zip';

const zipOf = (files: Record<string, string | Buffer>) =>
  writeZip(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)] as const));

describe('an archive', () => {
  it('has its members and their paths redacted, and the unreadable ones removed', async () => {
    const { bytes, removed } = await redact(
      'a.zip',
      await zipOf({
        'Victor Prescott/page.html': '<p>Ask Naomi Eastwick<script>x()</script>',
        '../Naomi_Eastwick.txt': 'one',
        'Victor_Prescott.txt': 'two',
        'a.exe': Buffer.alloc(99),
      }),
    );
    // The names come in lower case.
    expect(Object.entries(await unpack(bytes)).map(([name, content]) => [name, String(content)])).toEqual([
      ['[person]/page.html', '\ufeff<html><head></head><body><p>Ask [PERSON]</p></body></html>'],
      ['[person].txt', 'one'],
      ['[person] (2).txt', 'two'],
    ]);
    expect(removed).toEqual([expect.stringContaining('scripts'), expect.stringContaining('members')]);
  });

  it('names the member in a place', async () => {
    const bytes = await zipOf({ 'inner.zip': await zipOf({ 'a.csv': 'ssn\n287439420' }) });
    expect(await detectDocument({ bytes }, { scanner })).toMatchObject([
      { place: { member: 'inner.zip/a.csv', row: 2 } },
    ]);
  });

  it('in gzip is read by the name of what it holds', async () => {
    const { bytes, name } = await redact('a.csv.gz', gzipSync('ssn\n287439420'));
    expect([name, String(gunzipSync(bytes))]).toEqual(['a.csv.gz', 'ssn\n[US_SSN]']);
    await expect(redact('a.gz', gzipSync(Buffer.alloc(99)))).rejects.toThrow('cannot be inspected');
  });

  it('is refused past the limits on size and nesting', async () => {
    const limits = { unpackedBytes: 1000, depth: 2 };
    const large = 'a '.repeat(501);
    for (const bytes of [await zipOf({ a: large }), gzipSync(large), gzipSync(gzipSync(gzipSync('a')))])
      await expect(redact('a', bytes, { limits })).rejects.toMatchObject({ code: 'too-large' });
  });
});

it.each([
  ['a.html', '<p>Victor Prescott', '<p>#</p>'],
  ['a.js', 'const a = "Victor Prescott";', 'const a = "#";'],
])('takes a bare %s only when told to', async (name, content, expected) => {
  const run = (takesActive: boolean) =>
    redactDocument({ name, bytes: Buffer.from(content), takesActive }, { scanner, replacer: replacing(() => '#') });
  await expect(run(false)).rejects.toMatchObject({ code: 'forbidden' });
  expect(String((await run(true)).bytes)).toContain(expected);
});

it('names HEIC in its refusal', async () => {
  await expect(redact('a.heic', Buffer.from('\0\0\0\x18ftypheic\0\0\0\0'))).rejects.toThrow('HEIC');
});
