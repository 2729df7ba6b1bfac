import { ENTITY_TYPES, type Action } from '@blotter/policy';
import fc from 'fast-check';
import { isValidIBAN } from 'ibantools';
import { passesLuhn } from '../shapes/checksums';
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

describe('synthesize', () => {
  it.each<[string, string, RegExp]>([
    ['PERSON', 'OKAFOR, CHIDI', /^[A-Z]+, [A-Z]+$/],
    ['PERSON', 'Ana M. Ruiz', /^[A-Z][a-z]+ [A-Z]\. [A-Z][a-z]+$/],
    ['ORGANIZATION', 'Acme Widgets Ltd', /^[A-Z][a-z]+ Ltd$/],
    ['LOCATION', 'CA', /^[A-Z]{2}$/],
    ['STREET_ADDRESS', '12 Main St\nSalem, OR 97301', /^[1-9]\d [A-Z][a-z]+ St\n[A-Z][a-z]+, [A-Z]{2} \d{5}$/],
    ['EMAIL_ADDRESS', 'ana.ruiz7@corp.es', /^[a-z]+\.[a-z]+\d@example\.(com|org|net)$/],
    ['URL', 'https://corp.es/ana?id=7', /^https:\/\/[a-z]+\.example\.[a-z]{3}\/[a-z]{3}\?[a-z]{2}=\d$/],
    ['PHONE_NUMBER', '+44 20 7946 0958 ext. 12', /^\+44 \d\d \d{4} \d{4} ext\. \d\d$/],
    ['US_SSN', '219-09-9999', /^(?!666|9)\d{3}-(?!00)\d\d-\d{4}$/],
    ['DATE_OF_BIRTH', '25/12/1961', /^(0[1-9]|1[0-2])\/(0[1-9]|1[0-2])\/19\d\d$/],
    ['DATE_TIME', 'March 3rd, 2021', /^[A-Z][a-z]+ \d+th, 20\d\d$/],
    ['IP_ADDRESS', '2001:db8::1', /^[\da-f]{4}:[\da-f]{3}::\d$/],
    ['AGE', '45', /^[45]\d$/],
  ])('keeps the format of %s %j', (type, value, format) => {
    for (let key = 0; key < 30; key++) expect(standIn(type, value, `key ${key}`)).toMatch(format);
  });

  it('keeps checksums valid', () => {
    expect(passesLuhn(standIn('CREDIT_CARD', '4111 1111 1111 1111'))).toBe(true);
    expect(isValidIBAN(standIn('IBAN_CODE', 'DE89370400440532013000'))).toBe(true);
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
