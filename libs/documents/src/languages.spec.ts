import { PDFString } from '@cantoo/pdf-lib';
import iconv from 'iconv-lite';
import { closeDocuments, detectDocument } from '.';
import { pageOf, scanOf } from '../test/foreign-pages';
import { everythingIn, makePdf, selectableText } from '../test/pdf-files';
import { wordsIn } from '../test/pictures';
import { finding, redact, replacing } from '../test/redact';
import { hexString } from './pdf/content-parser';

afterAll(closeDocuments);
const closedUp = (text: string) => text.replace(/\s/g, '');

describe('a scan', () => {
  it.each([
    ['German', 0, 'Sehr geehrte Frau', 'Käthe Weißmüller', 'wir danken Ihnen für die Überweisung und das Schreiben'],
    ['French', 0, 'Nous écrivons pour', 'Hélène Lefèvre', 'dans votre société, avec les pièces reçues'],
    ['Spanish', 0, 'Estimada señora', 'Begoña Muñoz', 'gracias por los documentos del año'],
    ['Portuguese', 0, 'Prezado senhor', 'João Gonçalves', 'recebemos uma informação pela manhã'],
    ['Polish', 0, 'Szanowny Pan', 'Paweł Żółciński', 'umowa nie jest jeszcze podpisana'],
    ['Russian', 0, 'Уважаемый господин', 'Фёдор Щербаков', 'благодарим вас за письмо и оплату'],
    ['Russian, on its side', 90, 'Уважаемый господин', 'Фёдор Щербаков', 'благодарим вас за письмо и оплату'],
    ['Japanese', 0, '鍵は担当の', '長谷川健太郎', 'ご不明な点はいつでもご連絡ください'],
    ['Chinese', 0, '钥匙请交给同事', '欧阳慧敏', '我们决定在本季度末解除合同'],
    ['English with a Russian name', 0, 'The letter came from', 'Людмила Щербакова', 'and the roof repair is covered'],
  ])('in %s loses a name and keeps the rest', async (_, degrees, before, name, rest) => {
    const scan = await scanOf(await pageOf([`${before} ${name}`, '', rest]), degrees);
    const { bytes, counts } = await redact('a.png', scan, { scanner: finding(name) });
    expect(Object.keys(counts)).toEqual(['PERSON']);
    const left = closedUp(await wordsIn(bytes));
    expect(left).toContain(closedUp(rest).slice(0, 6));
    expect([left.includes(name.slice(0, 3)), left.includes(name.slice(-4))]).toEqual([false, false]);
  });
});

describe('a PDF', () => {
  it.each([
    ['Спросите', 'Фёдора Щербакова', 'Людмилу Сидорову'],
    ['Zapytaj', 'Pawła Żółcińskiego', 'Michała Wiśniewskiego'],
    ['担当は', '長谷川健太郎', '渡辺さくら'],
    ['请联系', '欧阳慧敏', '刘东风'],
  ])('with %s %s shows a stand-in that can be read and selected', async (before, name, standIn) => {
    const options = { scanner: finding(name), replacer: replacing(() => standIn) };
    const { bytes, removed } = await redact('a.pdf', await pageOf([`${before} ${name}`]), options);
    expect([closedUp(await selectableText(bytes)), removed]).toEqual([closedUp(before + standIn), []]);
    expect(closedUp(await wordsIn(await scanOf(bytes)))).toContain(standIn.slice(0, 3));
  });

  it('shows a token that does not fit as a short label, which is copied as the token', async () => {
    const token = '[PERSON_k3f9x2m7qa00]';
    const pdf = await pageOf(['Please ask Naomi about it']);
    const { bytes } = await redact('a.pdf', pdf, { scanner: finding('Naomi'), replacer: replacing(() => token) });
    expect(await selectableText(bytes)).toContain(token);
    expect(await everythingIn(bytes)).toContain('[PERSON] Tj');
  });

  it('is read without the radicals that browsers put for characters', async () => {
    const bytes = await pageOf(['担当は⻑⾕川と⼭⽥です']);
    expect(await detectDocument({ bytes }, { scanner: finding('長谷川', '山田') })).toHaveLength(2);
  });

  it('loses a name that wraps in its middle', async () => {
    const pdf = await pageOf(['鍵はこちらの担当の長谷', '川健太郎が預かります']);
    const { bytes } = await redact('a.pdf', pdf, { scanner: finding('長谷川健太郎'), replacer: replacing(() => '') });
    expect(closedUp(await selectableText(bytes))).toBe('鍵はこちらの担当のが預かります');
  });

  it('loses both halves of a number that wraps', async () => {
    const pdf = await pageOf(['Sie erreichen mich unter 0176', '48213907 oder per Post']);
    const { bytes } = await redact('a.pdf', pdf, { scanner: finding('0176 48213907'), replacer: replacing(() => '') });
    expect(await selectableText(bytes)).not.toMatch(/\d/);
  });

  it.each([
    ['UniJIS-UCS2-H', 'utf-16be'],
    ['90ms-RKSJ-H', 'shift_jis'],
  ])('in the encoding %s is edited without becoming a picture', async (Encoding, charset) => {
    const pdf = await makePdf((context) => {
      const about = { Type: 'Font', BaseFont: 'MS-Mincho' };
      const CIDSystemInfo = { Registry: PDFString.of('Adobe'), Ordering: PDFString.of('Japan1'), Supplement: 2 };
      const glyphs = context.obj({ ...about, Subtype: 'CIDFontType2', CIDSystemInfo, W: [1, 95, 400, 231, 389, 500] });
      const shown = hexString(iconv.encode('No. 12 担当は山田太郎です', charset).toString('latin1'));
      const F = { ...about, Subtype: 'Type0', Encoding, DescendantFonts: [context.register(glyphs)] };
      return { content: `BT /F 12 Tf 10 50 Td ${shown} Tj ET`, resources: { Font: { F } } };
    });
    const { bytes, removed } = await redact('a.pdf', pdf, { scanner: finding('山田太郎') });
    expect([closedUp(await selectableText(bytes)), removed]).toEqual(['No.12担当はです[PERSON]', []]);
  });
});
