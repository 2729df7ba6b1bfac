import { parse } from 'csv-parse/sync';
import iconv from 'iconv-lite';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, openSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePdf, selectableText, showing } from '../../libs/documents/test/pdf-files';
import { CLI, Installation } from '../support/installation';

// No server is started: these commands need none.
const installation = new Installation();
afterAll(() => installation.remove());

const at = (name) => join(installation.folder, name);
function file(name, content) {
  mkdirSync(join(at(name), '..'), { recursive: true });
  writeFileSync(at(name), content);
  return at(name);
}
const run = (args, input?) => installation.cli(args, { input });

it('redacts standard input to standard output, and changes nothing else', async () => {
  expect((await run(['redact'], '😀\r\n  Mail ana@example.com\n')).stdout).toMatch(
    /^😀\r\n {2}Mail \[EMAIL_ADDRESS_\w{12}\]\n$/,
  );
});

it('detects, under a policy', async () => {
  const policy = file('policy.json', `\ufeff${JSON.stringify({ never: ['help@example.com'] })}`);
  const { stdout } = await run(['detect', '--policy', policy], 'help@example.com ana@example.com');
  expect(JSON.parse(stdout).entities).toMatchObject([{ type: 'EMAIL_ADDRESS', text: 'ana@example.com', start: 17 }]);
});

it('takes personal data out of names unless told to keep them, and goes on past a bad file', async () => {
  const pdf = file('letter.pdf', await makePdf(() => ({ content: showing('Write to ana@example.com') })));
  const named = [
    file('ana@example.com.txt', 'fine'),
    file('bo@example.com.txt', 'too'),
    file('upc.csv', 'a,b'),
    file('ssn-078-05-1120.txt', 'fine'),
    file('AB123456C.txt', 'fine'),
    file('report-2023-2024.txt', 'fine'),
  ];
  const policy = file('labels.json', '{"action": "label"}');
  const { code, stderr } = await run([
    'redact',
    file('bad.json', '{'),
    pdf,
    ...named,
    '--policy',
    policy,
    '--out',
    at('out'),
  ]);
  expect(await selectableText(readFileSync(at('out/letter.pdf')))).toMatch(/^Write to (?!ana)/);
  expect(readdirSync(at('out')).sort()).toEqual([
    '[EMAIL_ADDRESS] (2).txt',
    '[EMAIL_ADDRESS].txt',
    '[UK_NINO].txt',
    'letter.pdf',
    'report-2023-2024.txt',
    'ssn-[US_SSN].txt',
    'upc.csv',
  ]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/bad.json: .*corrupt[^]*written as \[EMAIL/)]);
  await run(['redact', named[0], '--keep-names', '--out', at('kept')]);
  expect(readdirSync(at('kept'))).toEqual(['ana@example.com.txt']);
});

it.each([
  ['windows-1252', '', []],
  ['utf-16be', '\ufeff', []],
  ['utf-16le', '', ['--encoding', 'utf-16le']],
])('reads and writes %s, on standard input and in a file', (encoding, mark, options) => {
  const input = iconv.encode(`${mark}We met Renée Bergström at the café.\r\n`, encoding);
  for (const paths of [[], [file('encoded.txt', input)]]) {
    const { stdout } = spawnSync(process.execPath, [CLI, 'redact', ...paths, ...options], { input });
    expect(iconv.decode(stdout, encoding, { stripBOM: false })).toMatch(
      new RegExp(`^${mark}We met \\[PERSON_\\w+] at the café.\r\n$`),
    );
  }
});

// Linux has a device that is always full.
(existsSync('/dev/full') ? it : it.skip)('says so when the disk is full', () => {
  const stdio = ['pipe', openSync('/dev/full', 'w'), 'pipe'];
  const { status, stderr } = spawnSync(process.execPath, [CLI, 'redact'], { input: 'a', stdio, encoding: 'utf8' });
  expect([status, stderr]).toEqual([1, expect.stringContaining('no space left')]);
});

it('never overwrites an input or another result', async () => {
  const input = file('in/a.txt', 'ana@example.com');
  symlinkSync(at('in'), at('link'));
  expect((await run(['redact', input, '--out', at('link')])).stderr).toContain('would overwrite the input');
  expect(readFileSync(input, 'utf8')).toBe('ana@example.com');
  expect((await run(['redact', input, file('other/a.txt', 'b'), '--out', at('both')])).stderr).toContain(
    'already named a.txt',
  );
});

it('mirrors a folder without its names, its key or what it cannot redact, and reports no value', async () => {
  file('tree/ana@example.com/deep/users.json', '{"=bo@example.com": {"email": "+cy@example.com"}}');
  file('tree/program.bin', Buffer.from([0, 1, 2, 255]));
  symlinkSync(at('tree'), at('tree/loop'));
  const policy = file('typo.json', '{"action": "label", "fields": {"emial": "mask"}}');
  const options = ['--policy', policy, '--key-file', at('tree/key'), '--report', at('report.csv'), '--jobs', '2'];
  const { code, stderr } = await run(['redact', at('tree'), '--out', at('tree/out'), ...options]);

  const result = '[EMAIL_ADDRESS]/deep/users.json';
  expect(readdirSync(at('tree/out'), { recursive: true }).sort()).toEqual([
    '[EMAIL_ADDRESS]',
    '[EMAIL_ADDRESS]/deep',
    result,
  ]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/1 of 3 files done[^]*Left out:\n.*loop\n.*program.bin\n.*"emial"/),
  ]);
  const report = readFileSync(at('report.csv'), 'utf8');
  expect(report).not.toContain('example.com');
  expect(parse(report, { columns: true })).toContainEqual({
    file: result,
    place: 'path /[EMAIL_ADDRESS]/email',
    type: 'EMAIL_ADDRESS',
    replacement: '[EMAIL_ADDRESS]',
    reason: expect.stringMatching(/\w/),
  });
});

it('restores the tokens of all runs with one key, and opens them with no other', async () => {
  const options = ['--key-file', at('restore.key'), '--tokens', at('restore.tokens')];
  const first = await run(['redact', ...options], 'Mail ana@example.com\n');
  const second = await run(['redact', file('second.txt', 'ana@example.com, bo@example.com'), ...options]);
  expect(second.stdout).toContain(first.stdout.slice(5, -1));
  expect((await run(['restore', ...options], first.stdout + second.stdout.toUpperCase())).stdout).toBe(
    'Mail ana@example.com\nana@example.com, bo@example.com',
  );
  const other = await run(['redact', '--key-file', at('other.key'), '--tokens', at('restore.tokens')], 'a');
  expect([other.code, other.stderr]).toEqual([1, expect.stringContaining('sealed with this key')]);
});

it("gives each line of an open pipe back, and still knows the table's headings", async () => {
  const child = spawn(process.execPath, [CLI, 'redact']);
  const answerTo = async (line) => {
    child.stdin.write(line);
    return String((await once(child.stdout, 'data'))[0]);
  };
  expect(await answerTo('qty,ssn,sku\n1,219099999,A\n2,219099998,B\n')).toMatch(/^qty,ssn,sku\n1,\[US_SSN/);
  expect(await answerTo('3,457555462,C\n')).toMatch(/^3,\[US_SSN_\w+],C\n$/);
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

it('reads mail on standard input as mail', async () => {
  const headers = 'From: desk@example.com\nSubject: Hello\nMIME-Version: 1.0\nContent-Transfer-Encoding: base64\n';
  const mail = `${headers}\n${btoa('Write to ana@example.com')}\n`;
  const { entities } = JSON.parse((await run(['detect'], mail)).stdout);
  expect(entities.map(({ text }) => text)).toContain('ana@example.com');
  const { stdout } = await run(['redact'], mail);
  expect(stdout).toMatch(/\r\n\r\nWrite to \[EMAIL_ADDRESS_\w+]/);
});

it.each(['utf-8', 'utf-16le'])('loses nothing of a long line in %s where it cuts it', (encoding) => {
  const text = `\ufeff${`${'→😀'.repeat(100_000)} ana@example.com `.repeat(3)}`;
  const args = [CLI, 'redact', '--policy', file('label.json', '{"action": "label"}')];
  const { stdout } = spawnSync(process.execPath, args, { input: iconv.encode(text, encoding), maxBuffer: 1 << 24 });
  expect(stdout.equals(iconv.encode(text.replaceAll('ana@example.com', '[EMAIL_ADDRESS]'), encoding))).toBe(true);
});

it.each([
  [['redact'], Buffer.from('ana@example.com', 'utf16le'), '--encoding'],
  [['redact'], Buffer.from([...Buffer.from('Please call Íñigo Álvarez and Łukasz Żółć today.'), 0xa0]), '--encoding'],
  [['redact'], '%PDF-1.7', 'not text'],
  [['redact', '--tokens', 'tokens'], '', 'needs --key-file'],
  [['redact', '--preset', 'gdpr'], '', 'must be one of all, personal, hipaa'],
  [['redact', 'a', 'b'], '', 'need --out'],
  [['redact', 'missing.txt'], '', 'no such file'],
  [['detect', '--policy', 'package.json'], '', 'policy.name is unknown'],
])('refuses %j with the cause', async (args, input, cause) => {
  expect(await run(args, input)).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
});
