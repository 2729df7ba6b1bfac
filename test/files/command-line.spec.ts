import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePdf, selectableText, showing } from '../../libs/documents/test/pdf-files';
import { Installation } from '../support/installation';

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

it('writes files under their names, warns of a telling name, and goes on past a bad file', async () => {
  const pdf = file('letter.pdf', await makePdf(() => ({ content: showing('Write to ana@example.com') })));
  const { code, stderr } = await run([
    'redact',
    file('bad.json', '{'),
    pdf,
    file('ana@example.com.txt', 'fine'),
    '--out',
    at('out'),
  ]);
  expect(await selectableText(readFileSync(at('out/letter.pdf')))).toMatch(/^Write to (?!ana)/);
  expect(readFileSync(at('out/ana@example.com.txt'), 'utf8')).toBe('fine');
  expect([code, stderr.match(/name holds personal data/g).length, stderr]).toEqual([
    1,
    1,
    expect.stringMatching(/bad.json: .*corrupt/),
  ]);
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

it.each([
  [['redact'], Buffer.from('ana@example.com', 'utf16le'), 'must be UTF-8'],
  [['redact', 'a', 'b'], '', 'need --out'],
  [['redact', 'missing.txt'], '', 'no such file'],
  [['detect', '--policy', 'package.json'], '', 'policy.name is unknown'],
])('refuses %j with the cause', async (args, input, cause) => {
  expect(await run(args, input)).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
});
