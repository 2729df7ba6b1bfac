import { makeDocx, paragraph, run, unpack } from '../../libs/documents/test/office-files';
import { api, newOrganization } from '../access/support';
import { button, card, download, goTo, MARKUP, sees, useConsole } from './support';

const EMAIL = 'zelda.fitzgerald@example.com';
const SSN = '536-90-4399';

// The console writes its messages in whichever version is served. The other suites have both.
const site = useConsole({ PROTOCOL_MODE: 'v1_only' });

const marks = (within) =>
  within.locator('mark').evaluateAll((all) => all.map((mark) => [mark.dataset.type, mark.textContent]));

async function redactText(page, text) {
  await page.getByLabel('Text to redact').fill(text);
  await page.keyboard.press('Control+Enter');
}

async function redactFile(page, name, buffer) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Choose a file').click()]);
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer });
  await button(page, 'Redact').click();
}

test('text is highlighted by type, follows a change of policy, and downloads', async () => {
  const page = await site.signedIn('/playground');
  // Offsets must hold after a command of the text's own, and after a character of two UTF-16 units.
  await redactText(page, `/detect 🙂 mail ${EMAIL}, ssn ${SSN}.`);
  await sees(card(page, 'Result'), /\[EMAIL_ADDRESS_\w+\]/);
  expect(await marks(card(page, 'Findings'))).toEqual([
    ['EMAIL_ADDRESS', EMAIL],
    ['US_SSN', SSN],
  ]);

  await page.getByLabel('Replace findings with').selectOption('label');
  await page.getByLabel('Type to treat differently').selectOption('US_SSN');
  await button(page, 'Add a rule').click();
  await page.getByLabel('Action for US_SSN').selectOption('keep');
  await sees(page, 'The input or the policy has changed');
  await button(page, 'Redact').click();
  await sees(card(page, 'Result'), '[EMAIL_ADDRESS]');
  expect(await marks(card(page, 'Result'))).toEqual([['EMAIL_ADDRESS', '[EMAIL_ADDRESS]']]);
  const { bytes } = await download(page, button(page, 'Download'));
  expect(String(bytes)).toBe(`/detect 🙂 mail [EMAIL_ADDRESS], ssn ${SSN}.`);
});

test('a Word file comes back redacted, with its findings listed', async () => {
  const page = await site.signedIn('/playground', { scopes: ['a2a'] });
  await redactFile(page, 'claim.docx', await makeDocx(paragraph(run(`Send the roof estimate to ${EMAIL} soon.`))));
  const { name, bytes } = await download(page, page.getByRole('link', { name: 'Download' }));
  const xml = Object.values(await unpack(bytes)).join();
  expect(name).toMatch(/\.docx$/);
  expect(xml).toMatch(/roof estimate to \[EMAIL_ADDRESS_\w+\]/);
  expect(xml).not.toContain(EMAIL);
  expect(await card(page, 'Findings').getByRole('row', { name: EMAIL }).textContent()).toContain('EMAIL_ADDRESS');
});

test('a dropped file is taken, and markup in its name stays text', async () => {
  const page = await site.signedIn('/playground');
  const dataTransfer = await page.evaluateHandle(
    ([name, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name));
      return transfer;
    },
    [`${MARKUP}.csv`, `item,email\nroof,${EMAIL}\n`],
  );
  await page.getByLabel('Text to redact').dispatchEvent('drop', { dataTransfer });
  await sees(card(page, 'Input'), `${MARKUP}.csv`);
  await button(page, 'Redact').click();
  const { bytes } = await download(page, page.getByRole('link', { name: 'Download' }));
  expect(String(bytes)).toMatch(/^item,email\nroof,\[EMAIL_ADDRESS_\w+\]\n$/);
  expect(await page.locator('main img').count()).toBe(0);
});

test('a broken file, one too large and a bad pattern each say what is wrong', async () => {
  const page = await site.signedIn('/playground');
  await redactFile(page, 'broken.pdf', Buffer.from('%PDF-1.7 and no more'));
  expect(await page.locator('.note.bad').textContent()).toMatch(/file 1/i);

  await redactFile(page, 'large.txt', Buffer.alloc(13 * 2 ** 20, 'a'));
  expect(await page.getByRole('alert').textContent()).toContain('Pass a large file to the API by its URL');

  await button(page, 'Remove the file').click();
  await page.getByText('Terms, patterns and threshold').click();
  await button(page, 'Add a pattern').click();
  await page.getByLabel('Type of pattern 1').fill('BADGE');
  await page.getByLabel('Regular expression of pattern 1').fill('(');
  await redactText(page, 'badge b-17');
  await sees(page.getByRole('alert'), 'of pattern 1');
  await page.getByLabel('Regular expression of pattern 1').fill('b-\\d+');
  await button(page, 'Redact').click();
  await sees(card(page, 'Result'), /\[BADGE_\w+\]/);
});

test('a locked environment runs under its own policy, and refuses another', async () => {
  const { client: admin, environmentId } = await newOrganization(site.admin);
  await api(admin, 'PATCH', `/api/environments/${environmentId}`, { policy: { action: 'label' }, locked: true });
  const page = await site.signedIn('/playground', { admin });
  await redactText(page, `mail ${EMAIL}`);
  await sees(card(page, 'Result'), 'mail [EMAIL_ADDRESS]');
  await page.getByLabel('Replace findings with').selectOption('keep');
  await button(page, 'Redact').click();
  expect(await page.getByRole('alert').textContent()).toContain('locked');
});

test('a draft outlasts another page, and a faulty pattern is pointed at in plain words', async () => {
  const page = await site.signedIn('/playground');
  await page.getByLabel('Text to redact').fill('mail a@example.com');
  const section = page.getByText('Terms, patterns and threshold');
  await section.click();
  await button(page, 'Add a pattern').click();
  await goTo(page, 'Tasks');
  await page.goBack();
  expect(await page.getByLabel('Text to redact').inputValue()).toBe('mail a@example.com');
  await button(page, 'Redact').click();
  await page.getByLabel('Type of pattern 1').fill('CODE');
  await page.getByLabel('Regular expression of pattern 1').fill('(');
  await button(page, 'Redact').click();
  expect(await page.getByRole('alert').textContent()).toMatch(/^The regular expression of pattern 1/);
});
