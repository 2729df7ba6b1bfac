import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Installation } from '../support/installation';

const installation = new Installation();
afterAll(() => installation.remove());

// What cannot be inspected makes a message large at little cost.
const bulk = Buffer.alloc(3_500_000).toString('base64').replace(/.{76}/g, '$&\n');
const message = (from: string, text: string) => `From x Mon Jan  1 00:00:00 2024
From: ${from}
Content-Type: multipart/mixed; boundary=b

--b

${text}
--b
Content-Type: application/octet-stream
Content-Transfer-Encoding: base64

${bulk}
--b--

`;
const mailbox = [
  message('a@example.com', 'see the folder winter gale'),
  message('Winter Gale <b@example.com>', 'second'),
  message('c@example.com', 'see the folder winter gale'),
].join('');
const path = join(installation.folder, 'large.mbox');
beforeAll(() => writeFileSync(path, mailbox));

it('redacts a large mailbox in parts, which share what they find', async () => {
  const out = join(installation.folder, 'out');
  const { stderr } = await installation.cli(['redact', path, '--out', out, '--jobs', '1']);
  expect(stderr).toMatch(/^[^\n]*3 EMAIL_ADDRESS[^\n]*\n$/);
  const result = readFileSync(join(out, 'large.mbox'), 'utf8');
  expect(result.match(/^From MAILER-DAEMON/gm)).toHaveLength(3);
  expect(result).not.toMatch(/winter/i);
});

it.each([
  ['a file', [path]],
  ['standard input', []],
])('lists the findings of %s as one, with the numbers of their messages', async (_, paths) => {
  const { stdout } = await installation.cli(['detect', ...paths], { input: paths.length > 0 ? '' : mailbox });
  const addresses = JSON.parse(stdout).entities.filter(({ type }) => type === 'EMAIL_ADDRESS');
  expect(addresses.map(({ place }) => place.message)).toEqual([1, 2, 3]);
});
