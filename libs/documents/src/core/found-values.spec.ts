import { FoundValues } from './found-values';

function hits(value: string, text: string): string[] {
  const values = new FoundValues();
  values.add('X', value);
  return values.search(text).map(({ start, end }) => text.slice(start, end));
}

describe('FoundValues', () => {
  it.each([
    ['Renée Bergström', 'C:\\Users\\renee.bergstrom\\notes', ['renee.bergstrom']],
    ['Renée Bergström', 'Rene\u0301e Berg\u00adstro\u0308m!', ['Rene\u0301e Berg\u00adstro\u0308m']],
    ['Victor Prescott', 'VICTOR\r\nPRESCOTT, VictorPrescott', ['VICTOR\r\nPRESCOTT', 'VictorPrescott']],
    ['465754916', 'is 465-75-4916.', ['465-75-4916']],
    ['Rose', 'Rose rose from prose', ['Rose']],
    ['465-75-4916', '14657549160', []],
    ['Ng', 'Ask Ng', []],
    ['42', 'the 42 boxes', []],
  ])('having found %j, searches %j', (value, text, expected) => {
    expect(hits(value, text)).toEqual(expected);
  });
});
