import { itFinds } from '../../test/marked';
import { detect, redact, UnreadableScriptError } from '..';
import { ENTITY_TYPES } from '@blotter/policy';
import { LANGUAGES, listIn } from './languages';

describe.each([...LANGUAGES])('the file for %s', (_, language) => {
  const labelKeys = [...language.keys()].filter((key) => /^[A-Z]/.test(key));

  it('names only known types', () => {
    expect(
      labelKeys
        .map((key) => key.replace(/[/?].*/, ''))
        .filter((type) => !(ENTITY_TYPES as readonly string[]).includes(type)),
    ).toEqual([]);
  });

  it('has twelve months or none', () => expect([0, 12]).toContain(listIn(language, 'months').length));

  it('finds a value after each of its labels for a password', () => {
    for (const label of listIn(language, 'PASSWORD')) {
      expect([label, detect(`${label.replace(/^-/, 'web')}: shadow`).at(-1)]).toMatchObject([
        label,
        { type: 'PASSWORD', text: 'shadow' },
      ]);
    }
  });
});

describe('names, with the words around them left', () =>
  itFinds(`
    Sehr geehrte Frau «Brinkmann|PERSON», die Rechnung liegt bei. Mit freundlichen Grüßen
    Buenos días, soy «Amparo Gutiérrez|PERSON» y llamo por la factura.
    Bonjour, je m'appelle «Étienne Marchand|PERSON» et ma commande est en retard.
    Buongiorno, sono «Giulia Ferraro|PERSON» e vorrei disdire l'abbonamento.
    Goedemiddag, u spreekt met «Sanne de Vries|PERSON» over de bezorging.
    Proszę przekazać fakturę «Annie Kowalskiej|PERSON» do jutra.
    Olá, aqui é a «Fernanda Oliveira|PERSON», queria trocar o plano.
    Передайте договор «Ивану Петрову|PERSON» до обеда.
    私の名前は«山田太郎|PERSON»です。
    我叫«王小明|PERSON»，请帮我查一下订单。
    Please forward it to «Дмитрий Соколов|PERSON» today.`));

describe('labels, dates and addresses', () =>
  itFinds(`
    Kundenkennwort: «Rhabarber7|PASSWORD», Vertragsnummer «5512-7781|ID_NUMBER», Betrag: 5512
    Data urodzenia: «3 marca 1961|DATE_OF_BIRTH»
    Встреча «12 мая 2024|DATE_TIME», мальчик «7|AGE» летний
    «令和5年4月1日|DATE_TIME»から、«35|AGE»歳
    Lieferung an «Lindenweg 14, 50667 Köln|STREET_ADDRESS» bis morgen.
    住所：«東京都新宿区西新宿2-8-1|STREET_ADDRESS»`));

describe('repeats and terms without spaces', () => {
  it('finds a name again inside running text', () => {
    expect(redact('氏名：蓮見奏多\n昨日蓮見奏多が来た', { policy: { action: 'label' } }).text).toBe(
      '氏名：[PERSON]\n昨日[PERSON]が来た',
    );
  });
});

describe('a script that the model cannot read', () => {
  const arabic = 'مرحبا اسمي محمد وأريد تغيير عنوان التوصيل الخاص بطلبي إلى المنزل الجديد ana@example.com';

  itFinds(`
    Please ask «김민준|PERSON» or «محمد علي|PERSON» about the 5 μg dose.`);

  it('is refused where it is most of a text, unless the policy allows it', () => {
    expect(() => detect(arabic)).toThrow(UnreadableScriptError);
    expect(detect(arabic, { unreadable: 'allow' }).map(({ type }) => type)).toEqual(['EMAIL_ADDRESS']);
  });
});
