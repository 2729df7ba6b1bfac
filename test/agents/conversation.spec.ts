import { newKey } from '../access/support';
import { firstText, inlineFile, WAIT } from '../support/client';
import { Installation } from '../support/installation';

const installation = new Installation();
let client;
beforeAll(async () => void ({ client } = await installation.start()));
afterAll(() => installation.remove());

const SECRET = 'marmalade';
const TELLING = `Password: ${SECRET}`;
const BARE = `/redact I tried ${SECRET} twice`;

it.each([
  ['text', `/redact ${TELLING}`],
  ['a file', inlineFile('a.txt', TELLING)],
])("finds a value of earlier %s again, only in that sender's context and until it is erased", async (_, first) => {
  const { id, contextId } = await client.send(first, WAIT);
  const isLeft = async (sender, options) => firstText(await sender.send(BARE, options)).includes(SECRET);
  expect([await isLeft(client, {}), await isLeft(await newKey(client), { contextId })]).toEqual([true, true]);

  const later = await client.send(BARE, { contextId });
  expect(firstText(later)).toMatch(/^I tried \[PASSWORD_\w+\] twice$/);
  for (const erased of [id, later.id]) await client.http(`/api/tasks/${erased}`, { method: 'DELETE' });
  expect(await isLeft(client, { contextId })).toBe(true);
});
