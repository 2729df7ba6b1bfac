import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { makeDocx, makePptx, makeXlsx, paragraph, run, sheetData, textCell } from '../../test/office-files';
import { selectableText } from '../../test/pdf-files';
import { redact } from '../../test/redact';
import { closeDocuments } from '..';

const TEXT = 'Ask Victor Prescott';
const SHAPE = `<p:sp><p:nvSpPr><p:cNvPr id="2" name="Text 1"/><p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr>
  <p:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="6000000" cy="900000"/></a:xfrm><a:prstGeom prst="rect"/></p:spPr>
  <p:txBody><a:bodyPr/><a:p><a:r><a:t>${TEXT}</a:t></a:r></a:p></p:txBody></p:sp>`;
const FILES = {
  doc: () => makeDocx(paragraph(run(TEXT))),
  xls: () => makeXlsx({ A: sheetData(textCell(TEXT)) }),
  ppt: () => makePptx([SHAPE]),
};

const folder = mkdtempSync(join(tmpdir(), 'blotter-test-'));

function convert(bytes: Buffer, from: string, to: string): Buffer {
  writeFileSync(join(folder, `a.${from}`), bytes);
  const profile = `-env:UserInstallation=${pathToFileURL(folder).href}`;
  execFileSync('soffice', [profile, '--headless', '--convert-to', to, `a.${from}`], { cwd: folder, stdio: 'ignore' });
  return readFileSync(join(folder, `a.${to}`));
}

afterAll(async () => {
  rmSync(folder, { recursive: true });
  await closeDocuments();
});

describe.each(['doc', 'xls', 'ppt'] as const)('with LibreOffice, .%s', (format) => {
  it('is converted and redacted, and the result opens', async () => {
    const { bytes, name, removed } = await redact(`a.${format}`, convert(await FILES[format](), `${format}x`, format));
    expect(name).toBe(`a.${format}x`);
    expect(removed.join()).toContain('converted');
    expect(await selectableText(convert(bytes, `${format}x`, 'pdf'))).toContain('Ask [PERSON]');
  });
});
