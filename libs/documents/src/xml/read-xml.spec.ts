import { redact, redactText, replacing } from '../../test/redact';

describe('XML', () => {
  it.each([
    [
      `<a  b='Victor Prescott'\r\n c = "x>">&#118;@example.com &unknown;</a>`,
      `<a  b='[PERSON]'\r\n c = "x>">[EMAIL_ADDRESS] &unknown;</a>`,
    ],
    [
      '<a><!-- 303-555-0178 --><?pi by="v@example.com"?>x</a>',
      '<a><!-- [PHONE_NUMBER] --><?pi by="[EMAIL_ADDRESS]"?>x</a>',
    ],
    ['<a><![CDATA[<Victor Prescott>]]></a>', '<a><![CDATA[<[PERSON]>]]></a>'],
    ['<p>😀 Ask Naomi Delac<b>roix</b> now</p>', '<p>😀 Ask [PERSON]<b></b> now</p>'],
    ['<a><sku>123456780</sku><ssn>287439420</ssn></a>', '<a><sku>123456780</sku><ssn>[US_SSN]</ssn></a>'],
    ['<a><f name="ssn">287439420</f></a>', '<a><f name="ssn">[US_SSN]</f></a>'],
    ['<!DOCTYPE a [<!ENTITY n "Victor Prescott">]><a>&n;</a>', '<!DOCTYPE a [<!ENTITY n "[PERSON]">]><a>[PERSON]</a>'],
    ['<a><Victor_Prescott>Victor Prescott</Victor_Prescott></a>', '<a><PERSON>[PERSON]</PERSON></a>'],
  ])('redacts %s', async (source, expected) => {
    expect(await redactText('a.xml', source)).toBe(expected);
  });

  it.each([
    '<table><tr><th>Sku</th><th>SSN</th></tr><tr><td>123456780</td><td>#</td></tr></table>',
    '<tgroup><thead><row><entry>SSN</entry></row></thead><tbody><row><entry><p>#</p></entry></row></tbody></tgroup>',
    '<simpletable><sthead><stentry>SSN</stentry></sthead><strow><stentry>#</stentry></strow></simpletable>',
    '<entry><key>SSN</key><value>#</value><sku>123456780</sku></entry>',
    '<entry><value>#</value><name>SSN</name></entry>',
    '<dl><dt>SSN</dt><dd><p>#</p></dd><dt>Sku</dt><dd>123456780</dd></dl>',
  ])('knows a value by its heading in %s', async (template) => {
    expect(await redactText('a.xml', template.replace('#', '287439420'))).toBe(template.replace('#', '[US_SSN]'));
  });

  it('escapes replacements', async () => {
    const replacer = replacing(() => `<O'Neil & Co>`);
    expect(await redactText('a.xml', '<a>Victor Prescott</a>', { replacer })).toBe(
      '<a>&lt;O&apos;Neil &amp; Co&gt;</a>',
    );
  });

  it('neither loads nor multiplies entities', async () => {
    const laughs = Array.from({ length: 30 }, (_, i) => `<!ENTITY e${i + 1} "&e${i};&e${i};">`).join('');
    const source = `<!DOCTYPE a [<!ENTITY e0 SYSTEM "other.xml">${laughs}]><a>&e0;&e30;</a>`;
    expect(await redactText('a.xml', source)).toBe(source);
  });

  it('says where it is broken without quoting it', async () => {
    await expect(redact('a.xml', '<a>\n<Prescott></a>')).rejects.toThrow(/^[^P]*line 2/);
  });

  it('keeps DITA references pointing at their ids', async () => {
    const topic = (id: string, name: string) => `<topic id="${id}"><title>${name}</title><xref href="#${id}"/></topic>`;
    expect(await redactText('a.dita', topic('victor-prescott', 'Victor Prescott'))).toBe(topic('PERSON', '[PERSON]'));
  });
});
