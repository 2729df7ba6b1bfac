import { readFileSync } from 'node:fs';
import { api, newUser, SKILLS } from '../access/support';
import { Installation } from '../support/installation';
import { launchChromium } from '../support/chromium';

export const EVERY_SCOPE = ['a2a', 'restore', 'audit', 'admin'];
export const MARKUP = '<img src=x onerror=alert(1)><b>bold';

/** A server and a browser for the file's tests. Each test fails if a page threw, broke its CSP or called another host. */
export function useConsole(settings = {}, apps = []) {
  const installation = new Installation({ SKILLS, ...settings });
  const [faults, pages] = [[], []];
  const site = { installation, open, signedIn };
  let browser;

  beforeAll(async () => {
    if (apps.length > 0) await installation.holdServers();
    site.server = await installation.start(apps);
    ({ client: site.admin, url: site.url } = site.server);
    browser = await launchChromium();
  });

  afterEach(async () => {
    await Promise.all(pages.splice(0).map((page) => page.close()));
    expect(faults.splice(0)).toEqual([]);
  });

  afterAll(async () => {
    await browser?.close();
    await installation.remove();
  });

  async function open(path, options?) {
    const page = await browser.newPage(options);
    pages.push(page);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => faults.push(dialog.message()));
    page.on('console', (line) => /Content Security Policy|Trusted/.test(line.text()) && faults.push(line.text()));
    page.on('request', (request) => new URL(request.url()).origin !== site.url && faults.push(request.url()));
    await page.goto(`${site.url}/console${path}`);
    return page;
  }

  async function signedIn(path, { scopes = EVERY_SCOPE, admin = site.admin, ...options } = {}) {
    const [page, user] = await Promise.all([open(path, options), newUser(admin, scopes)]);
    await signIn(page, user);
    await button(page, 'Sign out').waitFor();
    return Object.assign(page, { user });
  }

  return site;
}

export async function signIn(page, { email, password }) {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.keyboard.press('Enter');
}

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const card = (page, name) => page.getByRole('region', { name, exact: true });
export const goTo = (page, name) => page.getByRole('link', { name, exact: true }).click();
export const sees = (within, text) => within.getByText(text).first().waitFor();

export async function download(page, control) {
  const [file] = await Promise.all([page.waitForEvent('download'), control.click()]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

export const eventsOf = async (client, id) => (await api(client, 'GET', `/api/audit/tasks/${id}/events`)).events;
