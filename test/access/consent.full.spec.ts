import { hash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { launchChromium } from '../support/chromium';
import { firstText } from '../support/client';
import { Installation } from '../support/installation';
import { api, AUTHORIZE, bearer, exchange, newOAuthClient, newUser } from './support';

const NAME = 'Planner <img src=x>';
const installation = new Installation();
const application = createServer((_request, response) => response.end('Back at the application.'));
let admin, url, browser, redirect, client;

beforeAll(async () => {
  ({ client: admin, url } = await installation.start());
  await once(application.listen(0, '127.0.0.1'), 'listening');
  // Under another name, so that the browser treats it as another site.
  redirect = `http://localhost:${application.address().port}/oauth/callback`;
  client = await newOAuthClient(admin, { name: NAME, allowedRedirectUris: [redirect] });
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  application.close();
  await installation.remove();
});

async function begin(page, params) {
  const query = new URLSearchParams({
    response_type: 'code',
    client_id: client.clientId,
    redirect_uri: redirect,
    scope: 'a2a',
    ...params,
  });
  await page.goto(redirect);
  await page.evaluate((address) => location.assign(address), `${url}${AUTHORIZE}?${query}`);
}

async function signIn(page, { email, password }) {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.keyboard.press('Enter');
}

async function answer(page, name) {
  await page.getByRole('button', { name }).click();
  await page.waitForURL(`${redirect}?*`);
  return Object.fromEntries(new URL(page.url()).searchParams);
}

test('a user signs in and allows, and the token redacts', async () => {
  const [page, user] = [await browser.newPage(), await newUser(admin)];
  const blocked = [];
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && blocked.push(message.text()));
  const [verifier, state] = [64, 16].map((bytes) => randomBytes(bytes).toString('base64url'));
  await begin(page, { state, code_challenge: hash('sha256', verifier, 'base64url'), code_challenge_method: 'S256' });

  await signIn(page, { ...user, password: 'a guess' });
  expect(await page.getByRole('alert').textContent()).toBe('The email or the password is wrong.');
  await signIn(page, user);
  await page.getByRole('heading', { name: `Allow ${NAME} to use Blotter for you?` }).waitFor();
  const returned = await answer(page, 'Allow');
  expect([returned.state, blocked]).toEqual([state, []]);

  const { access_token: token } = await exchange(url, client, returned.code, {
    redirect_uri: redirect,
    code_verifier: verifier,
  });
  const message = {
    role: 'user',
    messageId: 'm1',
    parts: [{ kind: 'text', text: '/redact John Smith, SSN 123-45-6789' }],
  };
  const { result } = await api(bearer(url, token), 'POST', '/a2a', {
    jsonrpc: '2.0',
    id: 1,
    method: 'message/send',
    params: { message },
  });
  expect(firstText(result)).toMatch(/SSN \[US_SSN_\w+\]$/);
});

test('a user who is signed in is asked again, can deny, and can give way to another', async () => {
  const page = await browser.newPage();
  await begin(page, {});
  await signIn(page, await newUser(admin));
  expect(await answer(page, 'Deny')).toMatchObject({ error: 'access_denied' });

  await begin(page, {});
  await page.getByRole('button', { name: 'Sign out' }).click();
  await signIn(page, await newUser(admin));
  const { code } = await answer(page, 'Allow');
  expect((await exchange(url, client, code, { redirect_uri: redirect })).status).toBe(200);
});
