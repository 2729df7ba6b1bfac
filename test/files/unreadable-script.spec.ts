import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { data, firstText, inlineFile, WAIT } from '../support/client';
import { Installation } from '../support/installation';

const KOREAN =
  '안녕하세요 저는 김민수입니다 내일 오전에 사무실로 전화해 주세요 감사합니다 '.repeat(4) + 'ana@example.com ';
const CAUSE = 'script that the detector cannot read';
const installation = new Installation();
let client;
beforeAll(async () => void ({ client } = await installation.start()));
afterAll(() => installation.remove());

it.each([
  ['short text', `/redact ${KOREAN}`, CAUSE],
  ['long text', `/redact ${KOREAN.repeat(100)}`, CAUSE],
  ['a file', inlineFile('a.txt', KOREAN), `File 1 \\(a.txt\\): .*${CAUSE}`],
])('fails %s with the cause', async (_, part, message) => {
  expect(await client.send(part, WAIT)).toMatchObject({
    status: { state: 'failed', message: { parts: [{ text: expect.stringMatching(message) }] } },
    artifacts: [],
  });
});

it('is refused by the command, on standard input and in a file', async () => {
  const path = join(installation.folder, 'a.txt');
  writeFileSync(path, KOREAN);
  for (const paths of [[], [path]]) {
    const result = await installation.cli(['redact', ...paths], { input: KOREAN });
    expect(result).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(CAUSE) });
  }
});

it('can be reviewed where the policy allows it', async () => {
  const metadata = { blotter: { policy: { unreadable: 'allow', review: true } } };
  const { id: taskId } = await client.send(`/redact ${KOREAN}`, { metadata });
  const text = firstText(
    await client.send(data({ answers: { drop: ['finding-1'], add: ['김민수입니다'] } }), { taskId }),
  );
  expect([text.includes('김민수'), text.includes('ana@example.com')]).toEqual([false, true]);
});
