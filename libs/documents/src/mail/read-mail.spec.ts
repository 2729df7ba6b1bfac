import { createScanner } from '@blotter/pii';
import { burn } from '@kenjiuno/msgreader/lib/Burner';
import iconv from 'iconv-lite';
import PostalMime from 'postal-mime';
import { detectDocument, identifyDocument } from '..';
import { makePdf, selectableText, showing } from '../../test/pdf-files';
import { redact, scanner } from '../../test/redact';

const base64 = (content: string | Buffer) => Buffer.from(content).toString('base64');
const word = (text: string) => `=?utf-8?b?${base64(text)}?=`;
const HEAD = 'From: a@example.com\nMessage-ID: <1@victor-prescott.example>\n';
const multipart = (kind: string, ...parts: string[]) =>
  `Content-Type: multipart/${kind}; boundary=${kind}\n\nVictor Preamble\n${parts.map((part) => `--${kind}\n${part}\n`).join('')}--${kind}--\n`;
const attachment = (name: string, content: string | Buffer, type = 'application/octet-stream') =>
  `Content-Type: ${type}\nContent-Disposition: attachment; filename="${name}"\nContent-Transfer-Encoding: base64\n\n${base64(content)}`;

async function redactMail(source: string, options = {}) {
  const { bytes, removed } = await redact('a.eml', source, options);
  return { ...(await PostalMime.parse(bytes, { forceRfc822Attachments: true })), raw: bytes.toString(), removed };
}
const contentOf = ({ content }) => Buffer.from(content);

describe('mail', () => {
  it('loses what its headers encode, and their names in the body', async () => {
    const mail = await redactMail(
      `Received: from victor-pc\nDKIM-Signature: b=abc\nFrom: ${word('Zoë Müller')} <zm@example.de>\nTo: "Okafor, Ngozi" <n@example.com>\n` +
        `Subject: ${word('Complaint about José Núñez')}\nDate: Tue, 05 Mar 2024 10:12:00 +0000\n\nThe roof is fine. Please ask Okafor about it.`,
      { scanner: createScanner() },
    );
    expect(mail).toMatchObject({
      from: { name: '[PERSON]', address: 'EMAIL_ADDRESS@redacted.invalid' },
      subject: 'Complaint about [PERSON]',
      text: expect.stringContaining('The roof is fine'),
      removed: [expect.stringContaining('routing headers')],
    });
    expect(mail.raw).not.toMatch(/victor|DKIM|okafor|ngozi|ller|2024/i);
  });

  it.each([
    ['quoted-printable', 'iso-8859-1', 'Caf=E9 with Ren=E9e Berg=\nstr=F6m'],
    ['base64', 'utf-16be', base64(iconv.encode('Café with Renée Bergström', 'utf-16be'))],
    ['base64', 'us-ascii', base64('Café with Renée Bergström')],
  ])('is read in %s and %s, also unnamed and past a long start', async (transfer, charset, body) => {
    const part = `Content-Type: text/plain; charset=${charset}\nContent-Transfer-Encoding: ${transfer}\n\n${body}`;
    const { bytes } = await redact('download', HEAD + multipart('mixed', `\n${'Nothing here.\n'.repeat(2000)}`, part));
    expect((await PostalMime.parse(bytes)).text).toContain('Café with [PERSON]');
  });

  it('keeps its HTML and inline files, without values and scripts', async () => {
    const html = `<p onclick="x()">Ask Vic<b>tor</b>&nbsp;Pres&#99;ott <a href="mailto:vic%40example.com" title="Naomi Eastwick">here</a>
      <img src="cid:logo@victor"><script>var a = "Naomi Hidden"</script><!-- Naomi Comment -->
      <table><tr><th>Item</th><th>SSN</th></tr><tr><td>Roof</td><td><p>287439420</p></td></tr></table>`;
    const inline = 'Content-Type: text/csv\nContent-ID: <logo@victor>\n\na,b';
    const mail = await redactMail(HEAD + multipart('related', `Content-Type: text/html\n\n${html}`, inline));
    expect(mail.html).toMatch(/<p>Ask \[PERSON\]<b><\/b> <a href="mailto:%5BEMAIL.*>here<[^]*Roof/);
    expect(mail.html).not.toMatch(/vic|naomi|script|287439420/i);
    expect(mail.html).toContain(`cid:${mail.attachments[0]!.contentId!.slice(1, -1)}`);
  });

  it('has its attachments, invitations and forwarded messages redacted, and the unreadable removed', async () => {
    const invitation = `BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nDTSTART:20240305T100000Z\r\nSUMMARY:Lunch\\, Victor Pres\r\n cott\r\nATTENDEE;CN="Naomi Eastwick":mailto:n@example.com\r\nEND:VEVENT\r\nEND:VCALENDAR`;
    const mail = await redactMail(
      HEAD +
        multipart(
          'mixed',
          attachment(word('Victor_Prescott.pdf'), await makePdf(() => ({ content: showing('SSN 219-09-9999') }))),
          attachment('invite.ics', invitation, 'text/calendar; method=REQUEST'),
          `Content-Type: message/rfc822\n\n${HEAD}Subject: ${word('Renée Bergström')}\n\nCall 303-555-0178`,
          attachment('smime.p7m', 'Victor Sealed', 'application/pkcs7-mime'),
          attachment('a.bin', Buffer.alloc(99)),
        ),
    );
    const [pdf, calendar, forwarded, ...rest] = mail.attachments;
    expect([pdf!.filename, await selectableText(contentOf(pdf)), rest]).toEqual(['[PERSON].pdf', 'SSN [US_SSN]', []]);
    expect(String(contentOf(calendar))).toMatch(
      /DTSTART:20240305T100000Z\s+SUMMARY:Lunch\\, \[PERSON\]\s+ATTENDEE;CN="\[PERSON\]":mailto:\[EMAIL/,
    );
    expect(await PostalMime.parse(contentOf(forwarded))).toMatchObject({
      subject: '[PERSON]',
      text: expect.stringContaining('Call [PHONE_NUMBER]'),
    });
    expect(mail.removed).toEqual([expect.stringContaining('encrypted'), expect.stringContaining('attachments')]);
    expect(mail.raw).not.toContain('Preamble');
  });

  it('still threads in a mailbox, whose places count the messages', async () => {
    const envelope = 'From vic@example.com Tue Mar  5 10:12:00 2024\n';
    const reply = 'From: b@example.com\nIn-Reply-To: <1@victor-prescott.example>\n\n>From Naomi Eastwick\n';
    const bytes = Buffer.from(`${envelope}${HEAD}\nHello\n\n${envelope}${reply}`);
    const messages = (await redact('Inbox', bytes)).bytes
      .toString()
      .split(/^From .*\n/m)
      .slice(1);
    const [first, second] = await Promise.all(messages.map((message) => PostalMime.parse(message)));
    expect([messages.length, second!.inReplyTo, second!.text!.trim()]).toEqual([2, first!.messageId, 'From [PERSON]']);
    expect(messages.join()).not.toMatch(/vic/);
    expect((await detectDocument({ bytes }, { scanner })).at(-1)!.place).toEqual({ message: 2, part: 'text' });
  });

  it("comes back as EML from Outlook's format", async () => {
    const properties = { '0037': 'For Naomi Eastwick', '0C1A': 'Victor Prescott', '1000': 'Call 303-555-0178' };
    const streams = [
      ...Object.entries(properties).map(([tag, text]) => [`__substg1.0_${tag}001F`, Buffer.from(text, 'utf16le')]),
      ['__properties_version1.0', Buffer.alloc(32)],
    ].map(([name, data]) => ({ name, type: 2, length: data.length, binaryProvider: () => Uint8Array.from(data) }));
    const root = { name: 'Root Entry', type: 5, length: 0, children: streams.map((_, index) => index + 1) };
    const { bytes, name } = await redact('a.msg', Buffer.from(burn([root, ...streams])));
    expect({ name, ...(await PostalMime.parse(bytes)) }).toMatchObject({
      name: 'a.eml',
      from: { name: '[PERSON]' },
      subject: 'For [PERSON]',
      text: expect.stringContaining('Call [PHONE_NUMBER]'),
    });
  });

  it('is told from a memo, and refused where it is only quoted in a text', async () => {
    expect((await identifyDocument({ bytes: Buffer.from('From: Ana\nTo: Bo\nDate: today\n\nHi') })).format).toBe(
      'text',
    );
    await expect(redact('a.txt', `${'Log.\n'.repeat(9000)}Subject: ${word('Zoë')}`)).rejects.toThrow('encoded email');
  });
});
