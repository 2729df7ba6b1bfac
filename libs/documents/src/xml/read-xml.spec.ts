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
