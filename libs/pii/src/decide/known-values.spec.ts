import { LETTERS_AND_DIGITS } from '../text/alphabets';
import { KnownValues } from './known-values';

const sure = (type: string) => ({ type, score: 0.9 });

describe('KnownValues', () => {
  it('finds every value again however many there are, and nothing else', () => {
    const known = new KnownValues();
    const ids = Array.from({ length: 160_000 }, (_, index) => `AB-${1_000_000 + index}`);
    for (const id of ids) known.learn(id, sure('ID_NUMBER'));
    known.learn('Ana Ruiz', { type: 'PERSON', score: 0.75 });

    const sample = ids.filter((_, index) => index % 20 === 0);
    expect(sample.filter((id) => known.find(id).length === 0)).toEqual([]);
    expect(sample.filter((id) => known.find(id.replace('-1', '-2')).length > 0)).toEqual([]);
    expect(known.find('ask Ruiz')).toEqual([{ type: 'PERSON', start: 4, end: 8, score: 0.75, reason: 'repeat' }]);
  });

  it('gives a value the type that it had first, and spreads it only once it is sure', () => {
    const known = new KnownValues();
    known.learn('Okafor', { type: 'LOCATION', score: 0.3 });
    expect(known.find('ask Okafor')).toEqual([]);
    known.learn('Okafor', sure('PERSON'));
    expect(known.find('ask Okafor')).toMatchObject([{ type: 'LOCATION' }]);
  });

  it.each([
    ['Renée Bergström', 'C:\\Users\\renee.bergstrom\\notes', ['renee.bergstrom']],
    ['Renée Bergström', 'Rene\u0301e Berg\u00adstro\u0308m!', ['Rene\u0301e Berg\u00adstro\u0308m']],
    ['Victor Prescott', 'VICTOR\r\nPRESCOTT, VictorPrescott', ['VICTOR\r\nPRESCOTT', 'VictorPrescott']],
    ['465754916', 'is 465-75-4916.', ['465-75-4916']],
    ['Hill', 'Hill came down the hill', ['Hill']],
    ['465-75-4916', '14657549160', []],
    ['42', 'the 42 boxes', []],
    ['山田太郎', '昨日山田太郎が来た', ['山田太郎']],
  ])('having found %j, searches the raw text %j', (value, text, expected) => {
    const known = new KnownValues(LETTERS_AND_DIGITS);
    known.learn(value, sure('ID_NUMBER'));
    expect(known.find(text).map(({ start, end }) => text.slice(start, end))).toEqual(expected);
  });
});
