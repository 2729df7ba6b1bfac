import { api, bearer, newOAuthClient, newOrganization, newUser, requestToken, userToken } from '../access/support';
import { firstText } from '../support/client';
import { button, card, goTo, MARKUP, sees, signIn, useConsole } from './support';

// No worker runs until the last test starts one.
const site = useConsole({}, ['gateway']);

const sections = (page) => page.getByRole('navigation', { name: 'Sections' }).getByRole('link').allTextContents();

async function takeSecret(page, label) {
  const secret = await page.getByRole('dialog').getByLabel(label, { exact: true }).textContent();
  await button(page, 'Done').click();
  expect(await page.content()).not.toContain(secret);
  return secret;
}

test('what the first start prints signs in, at the address asked for, until signing out', async () => {
  const { stdout } = site.server;
  expect(stdout).toContain(`Sign in to the console at ${site.url}/console`);
  const [email, password] = [/Admin user +(\S+)/, /Password +(\S+)/].map((line) => line.exec(stdout)[1]);
  const page = await site.open('/keys');
  await signIn(page, { email, password: 'a guess' });
  expect(await page.getByRole('alert').textContent()).toBe('The email or the password is wrong.');
  await signIn(page, { email, password });
  await page.getByRole('heading', { name: 'API keys' }).waitFor();
  await page.reload();
  await button(page, 'Sign out').click();
  await button(page, 'Sign in').waitFor();
  expect((await page.request.get(`${site.url}/api/keys`)).status()).toBe(401);
});

test('a user gets the pages of their scopes, and the sign-in page once revoked', async () => {
  const page = await site.signedIn('/keys', { scopes: ['audit'] });
  await sees(page, 'This page needs the admin scope');
  expect(await sections(page)).toEqual(['Tasks', 'Activity', 'Account']);
  await goTo(page, 'Tasks');
  await api(site.admin, 'DELETE', `/api/users/${page.user.id}`);
  await signIn(page, await newUser(site.admin, ['a2a']));
  await button(page, 'Sign out').waitFor();
  expect(await sections(page)).toEqual(['Playground', 'Tasks', 'Review', 'Activity', 'Account']);
});

test('a key is made with the keyboard alone, shown once, rotated and revoked', async () => {
  const page = await site.signedIn('/keys');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.keyboard.type(MARKUP);
  for (const key of ['Tab', 'Tab', 'Tab', 'Space', 'Enter']) await page.keyboard.press(key);
  const first = await takeSecret(page, 'API key');
  const statusOf = async (key) => (await site.admin.as(key).http('/api/tasks')).status;
  expect(await statusOf(first)).toBe(200);
  const row = page.getByRole('row', { name: MARKUP });
  await row.waitFor();
  expect(await row.locator('.tag').allTextContents()).toEqual(['a2a', 'audit']);

  await button(row, 'Rotate').click();
  await button(page, 'Rotate the key').click();
  const second = await takeSecret(page, 'API key');
  expect([await statusOf(first), await statusOf(second)]).toEqual([401, 200]);

  await button(row, 'Revoke').click();
  await page.keyboard.press('Escape');
  await page.keyboard.press('Enter');
  await button(page, 'Revoke the key').click();
  await sees(row, 'revoked');
  expect(await statusOf(second)).toBe(401);
});

test('an OAuth client gets a token, and a new user signs in and changes their password', async () => {
  const page = await site.signedIn('/clients');
  await button(page, 'New client').click();
  await page.getByLabel('Name').fill('Batch');
  await button(page, 'Create').click();
  await sees(page.getByRole('alert'), 'allowedRedirectUris');
  await page.getByRole('checkbox', { name: 'Authorization code' }).uncheck();
  await page.getByLabel('Client credentials').check();
  await button(page, 'Create').click();
  const clientId = await page.getByLabel('Client id').textContent();
  const client = { clientId, clientSecret: await takeSecret(page, 'Client secret') };
  expect((await requestToken(site.url, client, { grant_type: 'client_credentials' })).status).toBe(200);

  await goTo(page, 'Users');
  await button(page, 'New user').click();
  await page.getByLabel('Email').fill('new@example.com');
  await button(page, 'Create').click();
  const user = { email: 'new@example.com', password: await takeSecret(page, 'Password') };
  const own = await site.open('/account');
  await signIn(own, user);
  await own.getByLabel('Current password').fill(user.password);
  await own.getByLabel('New password').fill('a longer password');
  await own.getByLabel('Repeat it').fill('a longer passwort');
  await button(own, 'Change password').click();
  await sees(own.getByRole('alert'), 'The two new passwords differ');
  await own.getByLabel('Repeat it').fill('a longer password');
  await button(own, 'Change password').click();
  await sees(own, 'Your password was changed');
  await signIn(own, { ...user, password: 'a longer password' });
  await button(own, 'Sign out').waitFor();
});

test('a policy is saved, and the token of the downstream agent outlives that', async () => {
  const { client: admin, environmentId } = await newOrganization(site.admin);
  const path = `/api/environments/${environmentId}`;
  await api(admin, 'PATCH', path, { delegate: { url: 'https://agent.example.com/', token: 'secret' } });
  const page = await site.signedIn('/policies', { admin });
  await page.getByLabel('Replace findings with').selectOption('mask');
  await page.getByLabel('Never redact').fill('Acme\n\nAcme Labs\n');
  await page.getByLabel('Preset').selectOption('hipaa');
  await page.getByLabel('Field to treat differently').fill('ref');
  await button(page, 'Add a field').click();
  await page.getByLabel('Type of ref').selectOption('ID_NUMBER');
  await page.getByLabel('Action for ref').selectOption('synthesize');
  await page.getByLabel('People to keep').fill('Ana Ruiz');
  await page.getByLabel('Locked').check();
  await page.getByLabel('Default skill').selectOption('pii-redact');
  await page.getByLabel('Hours to keep').fill('0');
  await page.getByLabel('Language model provider').fill('https://llm.example.com/v1');
  await page.getByLabel('Its API key').fill('provider-key');
  await button(page, 'Save').click();
  await sees(page, 'Saved.');
  expect(await api(admin, 'GET', path)).toMatchObject({
    policy: {
      preset: 'hipaa',
      action: 'mask',
      never: ['Acme', 'Acme Labs'],
      fields: { ref: { type: 'ID_NUMBER', action: 'synthesize' } },
      keepPeople: ['Ana Ruiz'],
    },
    locked: true,
    defaultSkill: 'pii-redact',
    ttlHours: 0,
    delegate: { hasToken: true },
    llm: { url: 'https://llm.example.com/v1', hasToken: true },
  });
  await page.reload();
  expect(await page.getByLabel('Default skill').inputValue()).toBe('pii-redact');

  await page.getByLabel('Its bearer token').fill('for-the-first-agent');
  await button(page, 'Save').click();
  await sees(page, 'Saved.');
  await page.getByLabel('Downstream agent').fill('https://other.example.com/');
  await button(page, 'Save').click();
  await sees(page, 'Saved.');
  expect((await api(admin, 'GET', path)).delegate).toEqual({ url: 'https://other.example.com/', hasToken: false });
});

test("a form that was opened earlier does not undo another admin's change", async () => {
  const { client: admin, environmentId } = await newOrganization(site.admin);
  const [path, user] = [`/api/environments/${environmentId}`, await newUser(admin, ['a2a', 'restore'])];
  const page = await site.signedIn('/policies', { admin });
  await page.getByLabel('Never redact').fill('Acme');
  await api(admin, 'PATCH', path, { locked: true });
  await button(page, 'Save').click();
  await sees(page.getByRole('alert'), 'Someone else has changed this environment');
  expect(await api(admin, 'GET', path)).toMatchObject({ locked: true, policy: null });
  await button(page, 'Load it again').click();
  await page.getByRole('checkbox', { name: 'Locked', checked: true }).waitFor();

  await goTo(page, 'Users');
  await button(page.getByRole('row', { name: user.email }), 'Scopes').click();
  await api(admin, 'PATCH', `/api/users/${user.id}`, { scopes: ['a2a'] });
  await button(page, 'Save').click();
  await sees(page.getByRole('alert'), 'Someone else has changed this user');
  expect((await api(admin, 'GET', '/api/users')).users.find(({ id }) => id === user.id).scopes).toEqual(['a2a']);
});

test('a new environment is the one that the form saves to, and can be archived', async () => {
  const { client: admin, environmentId } = await newOrganization(site.admin);
  const page = await site.signedIn('/policies', { admin });
  await button(page, 'New environment').click();
  await page.getByRole('dialog').getByLabel('Name').fill('Trial');
  await button(page, 'Create').click();
  await page.getByRole('heading', { name: 'Default / Trial' }).waitFor();
  await page.getByLabel('Hours to keep').fill('0.01');
  await page.route(
    '**/api/environments/*',
    async (route) => {
      await page.getByLabel('Hours to keep').fill('0.02');
      await route.continue();
    },
    { times: 1 },
  );
  await Promise.all([page.waitForResponse('**/api/workspaces*'), button(page, 'Save').click()]);
  await page.locator('button[aria-busy=false]', { hasText: 'Save' }).waitFor();
  expect(await page.getByText('Saved.').count()).toBe(0);
  expect((await api(admin, 'GET', `/api/environments/${environmentId}`)).ttlHours).toBeNull();

  await button(page, 'Archive environment').click();
  await button(page, 'Archive').click();
  await button(page, 'Restore environment').waitFor();
  expect((await api(admin, 'GET', '/api/workspaces')).workspaces[0].environments).toHaveLength(1);
});

test('the menu follows a change of scopes, and an admin switches API access and withdraws a consent', async () => {
  const { client: admin } = await newOrganization(site.admin);
  const token = bearer(site.url, await userToken(site.url, await newOAuthClient(admin), await newUser(admin)));
  const page = await site.signedIn('/account', { admin, scopes: ['audit'] });
  await sees(card(page, 'Applications with access'), 'None.');
  await api(admin, 'PATCH', `/api/users/${page.user.id}`, { scopes: ['admin'] });
  await button(page, 'Withdraw').click();
  expect(await sections(page)).toEqual(['Policies', 'API keys', 'OAuth clients', 'Users', 'Account']);
  await button(page, 'Withdraw the consent').click();
  await sees(card(page, 'Applications with access'), 'None.');
  expect((await token.http('/api/tasks')).status).toBe(401);

  await button(page, 'Switch off').click();
  await button(page, 'Switch it off').click();
  await button(page, 'Switch on').waitFor();
  expect((await admin.http('/api/keys')).status).toBe(403);
});

test('the theme follows the system until one is chosen', async () => {
  const page = await site.signedIn('/account', { colorScheme: 'dark' });
  const isDark = () => page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 50);
  expect(await isDark()).toBe(true);
  await page.getByLabel('Theme').selectOption('light');
  await page.reload();
  await button(page, 'Sign out').waitFor();
  expect(await isDark()).toBe(false);
});

test('a task says that no worker serves its queue, and the charts follow when one starts', async () => {
  const { id } = await site.admin.send('/redact mail a@example.com', { configuration: { blocking: false } });
  const page = await site.signedIn(`/tasks/${id}`);
  await sees(page, 'No worker serves that queue: start one with "blotter start pii-worker"');
  await goTo(page, 'Activity');
  const text = (title) => card(page, title).getByRole('listitem').first();
  await sees(text("Your organization's queues"), '1 waiting');
  await sees(text('Workers on each queue'), 'none');

  await site.installation.start(['pii-worker']);
  await sees(text('Workers on each queue'), '1 worker');
  await sees(page, '1 completed');
  expect(firstText(await site.admin.get(id))).toMatch(/EMAIL_ADDRESS/);
  expect(await page.locator('.plot i.good').count()).toBe(1);

  await site.server.stop('SIGTERM');
  await sees(page.getByRole('alert'), 'Blotter does not answer');
});
