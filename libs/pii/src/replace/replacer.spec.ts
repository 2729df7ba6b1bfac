import { ENTITY_TYPES, type Action } from '@blotter/policy';
import fc from 'fast-check';
import { isValidIBAN } from 'ibantools';
import type { Standing } from '../scanner-types';
import { passesLuhn } from '../shapes/checksums';
import { localeOf } from './locales';
import { createReplacer } from './replacer';

const replace = (action: Action, type: string, value: string, key = 'key') =>
  createReplacer({ action }, Buffer.from(key)).replace(type, value);
const standIn = (type: string, value: string, key?: string) => replace('synthesize', type, value, key);

describe('actions', () => {
  it.each<[Action, string]>([
    ['label', '[PERSON]'],
    ['mask', '*****\n*'],
    ['remove', ''],
    ['keep', 'Ana R\n🎉'],
  ])('%s gives %j and no token', (action, expected) => {
    const replacer = createReplacer({ action }, Buffer.from('key'));
    expect(replacer.replace('PERSON', 'Ana R\n🎉')).toBe(expected);
    expect(replacer.tokens.size).toBe(0);
  });

  it('gives one token for one key and value, and another for any other', () => {
    const token = replace('token', 'PERSON', 'Ana');
    expect(token).toMatch(/^\[PERSON_[0-9a-z]{12}]$/);
    expect(replace('token', 'PERSON', 'Ana')).toBe(token);
    const others = ['ANA', '\ud800', '\ud801'].map((value) => replace('token', 'PERSON', value));
    expect(new Set([token, ...others, replace('token', 'PERSON', 'Ana', 'other key')]).size).toBe(5);
  });
});

describe('the hipaa preset', () => {
  const oldest = String(new Date().getUTCFullYear() - 90);

  it.each<[string, string, string, Standing?]>([
    ['DATE_TIME', '01/08/2024', '2024'],
    ['DATE_TIME', '8 Jan 24', '2024'],
    ['DATE_TIME', '2024-01-08T09:15:00-05:00', '2024'],
    ['DATE_TIME', '2024-03-08T09:15:00-05:00', '2024-01-01T00:00:00Z', { fhir: 'instant' }],
    ['DATE_TIME', '11/3', '[DATE_TIME]'],
    ['DATE_OF_BIRTH', '昭和55年4月1日', '1980'],
    ['DATE_OF_BIRTH', '1921-03-14', oldest],
    ['AGE', '89', '89'],
    ['AGE', 'sixty-seven', 'sixty-seven'],
    ['AGE', '90', '90+'],
    ['AGE', 'ninety-two', '90+'],
    ['AGE', '101', '90', { isNumber: true }],
    ['POSTAL_CODE', '02459-1234', '024'],
    ['POSTAL_CODE', '03601', '000'],
    ['POSTAL_CODE', 'YO1 7HH', '[POSTAL_CODE]'],
    ['LOCATION', '42.33704', '0', { isNumber: true }],
  ])('gives the %s %j as %j', (type, value, expected, standing = {}) => {
    expect(createReplacer({ preset: 'hipaa' }, Buffer.from('key')).replace(type, value, standing)).toBe(expected);
  });
});

describe('synthesize', () => {
  it.each<[string, string, RegExp]>([
    ['PERSON', 'OKAFOR, CHIDI', /^[A-Z]+, [A-Z]+$/],
    ['PERSON', 'Ana M. Ruiz', /^[A-Z][a-z]+ [A-Z]\. [A-Z][a-z]+$/],
    ['ORGANIZATION', 'Acme Widgets Ltd', /^[A-Z][a-z]+ Ltd$/],
    ['LOCATION', 'CA', /^[A-Z]{2}$/],
    ['STREET_ADDRESS', '12 Main St\nSalem, OR 97301', /^[1-9]\d [A-Z][a-z]+ St\n[A-Z][a-z]+, [A-Z]{2} \d{5}$/],
    ['EMAIL_ADDRESS', 'ana.ruiz7@corp.es', /^(?:[a-z]+\.){1,2}[a-z]{12}@example\.(com|org|net)$/],
    ['URL', 'https://corp.es/ana?id=7', /^https:\/\/[a-z]+\.example\.[a-z]{3}\/[a-z]{3}\?[a-z]{2}=\d$/],
    ['PHONE_NUMBER', '+44 20 7946 0958 ext. 12', /^\+44 \d\d \d{4} \d{4} ext\. \d\d$/],
    ['US_SSN', '219-09-9999', /^(?!666|9)\d{3}-(?!00)\d\d-\d{4}$/],
    ['DATE_OF_BIRTH', '25/12/1961', /^[0-3]\d\/(0[1-9]|1[0-2])\/19\d\d$/],
    ['DATE_TIME', 'March 3rd, 2021', /^[A-Z][a-z]+ \d+(st|nd|rd|th), 20\d\d$/],
    ['IP_ADDRESS', '2001:db8::1', /^[\da-f]{4}:[\da-f]{3}::[\da-f]$/],
    ['LOCATION', 'US', /^[A-Z]{2}$/],
    ['LOCATION', '-71.20922', /^-[1-8]?\d\.\d{5}$/],
    ['ID_NUMBER', 'CUST-00123', /^CUST-\d{5}$/],
    [
      'ID_NUMBER',
      '6f1c2a9e-3b7d-4c55-9a10-2f4e8d7b1c03',
      /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-9[\da-f]{3}-[\da-f]{12}$/,
    ],
    ['PERSON', 'Ольга Смирнова', /^[А-ЯЁ][а-яё]+ [А-ЯЁ][а-яё]+[ая]$/],
    ['PERSON', '田中太郎', /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}々]{2,8}$/u],
    ['PERSON', '王小明', /^\p{sc=Han}{2,4}$/u],
    ['STREET_ADDRESS', 'Lindenstraße 12', /^\p{L}+straße \d\d$/u],
    ['STREET_ADDRESS', 'ул. Ленина, д. 5', /^ул\. [А-ЯЁ][а-яё]+, д\. \d$/],
    ['STREET_ADDRESS', '大阪市北区梅田3丁目1-1', /^\p{L}+市\p{L}+区\p{L}+\d丁目\d-\d$/u],
    ['AGE', '45', /^[45]\d$/],
  ])('keeps the format of %s %j', (type, value, format) => {
    for (let key = 0; key < 30; key++) expect(standIn(type, value, `key ${key}`)).toMatch(format);
  });

  it('keeps checksums valid', () => {
    expect(passesLuhn(standIn('CREDIT_CARD', '4111 1111 1111 1111'))).toBe(true);
    expect(isValidIBAN(standIn('IBAN_CODE', 'DE89370400440532013000'))).toBe(true);
  });

  it.each([
    ['pl', 'Kowalczyk'],
    ['it', 'Esposito'],
    ['de', 'Grünwälder'],
  ])('takes a name from the language %s for %s', (language, name) => {
    expect(localeOf(language).listOf.has(standIn('PERSON', name).toLowerCase())).toBe(true);
  });

  it('gives every number of up to three digits another, whatever its type', () => {
    const ids = Array.from({ length: 1000 }, (_, id) => String(id));
    const standIns = ids.map((id) => standIn(Number(id) % 2 ? 'ID_NUMBER' : 'HEALTHCARE_ID', id));
    expect(standIns.toSorted()).toEqual(ids.toSorted());
    expect(ids.filter((id, at) => standIns[at] === id)).toEqual([]);
  });

  it('keeps an integer within its column', () => {
    for (let id = 2_000_000_000; id < 2_000_000_030; id++)
      expect(Number(standIn('ID_NUMBER', `${id}`))).toBeLessThan(2 ** 31);
  });

  it('gives like emails distinct stand-ins, which differ in case alone where the emails do', () => {
    const emails = Array.from({ length: 500 }, (_, number) => `ana${number}@corp.es`);
    expect(new Set(emails.map((email) => standIn('EMAIL_ADDRESS', email))).size).toBe(500);
    const [lower, mixed] = ['ana@corp.es', 'ana@Corp.es'].map((email) => standIn('EMAIL_ADDRESS', email));
    expect(mixed).not.toBe(lower);
    expect(mixed!.toLowerCase()).toBe(lower);
  });

  it('moves the dates of one subject alike, and those of another differently', () => {
    const replacer = createReplacer({ action: 'synthesize' }, Buffer.from('key'));
    const shiftOf = (type: string, date: string, subject: string) =>
      Date.parse(replacer.replace(type, date, { subject })) - Date.parse(date);
    const shift = shiftOf('DATE_OF_BIRTH', '1961-03-04', 'a');
    expect(shift).toBeLessThan(0);
    expect(shiftOf('DATE_TIME', '2024-01-08T09:15:00-05:00', 'a')).toBe(shift);
    expect(shiftOf('DATE_OF_BIRTH', '1961-03-04', 'b')).not.toBe(shift);
  });

  it('gives a family name alone the stand-in that it has in the full name', () => {
    expect(standIn('PERSON', 'Ingrid Baker').split(' ')[1]).toBe(standIn('PERSON', 'Baker'));
  });

  it('is repeatable and never holds the original, for any type and value', () => {
    const value = fc.oneof(
      fc.string({ minLength: 1, unit: 'binary' }),
      fc.string({ minLength: 1, maxLength: 3 }),
      fc.constantFrom('St', 'example.com', '7'),
    );
    fc.assert(
      fc.property(fc.constantFrom(...ENTITY_TYPES.slice(0, 30)), value, (type, original) => {
        expect(standIn(type, original).toLowerCase()).not.toContain(original.toLowerCase());
        expect(standIn(type, original)).toBe(standIn(type, original));
      }),
      { seed: 5, numRuns: 300 },
    );
  });
});

describe('a stand-in fits the column of its value', () => {
  const keys = Array.from({ length: 100 }, (_, index) => `key ${index}`);

  it.each<[string, string, RegExp]>([
    ['PERSON', 'Ana', /^\p{L}{1,10}$/u],
    ['PERSON', 'AL', /^[A-Z]{2}$/],
    ['EMAIL_ADDRESS', 'ana.ruiz@mail.com', /^(?=.{1,32}$)[a-z]+(?:\.[a-z]+)+@example\.\w+$/],
    ['SECRET', '\\x416e61', /^\\x[\da-f]{6}$/],
    ['SECRET', `\\x${'41'.repeat(50)}`, /^\\x[\da-f]{100}$/],
    ['PASSWORD', `$2b$10$${'aB3'.repeat(17)}xy`, /^\$2b\$10\$\w{53}$/],
  ])('%s %s', (type, value, form) => {
    for (const key of keys) expect(standIn(type, value, key)).toMatch(form);
  });
});
