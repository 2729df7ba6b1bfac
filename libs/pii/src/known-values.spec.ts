import { KnownValues } from './known-values';

describe('KnownValues', () => {
  it('finds every value again however many there are, and nothing else', () => {
    const known = new KnownValues();
    const ids = Array.from({ length: 160_000 }, (_, index) => `AB-${1_000_000 + index}`);
    for (const id of ids) known.learn(id, { type: 'ID_NUMBER', start: 0, end: id.length, score: 0.9 });
    known.learn('Ana Ruiz', { type: 'PERSON', start: 0, end: 8, score: 0.75 });

    const sample = ids.filter((_, index) => index % 20 === 0);
    expect(sample.filter((id) => known.find(id, []).length === 0)).toEqual([]);
    expect(sample.filter((id) => known.find(id.replace('-1', '-2'), []).length > 0)).toEqual([]);
    expect(known.find('ask Ana', [])).toEqual([{ type: 'PERSON', start: 4, end: 7, score: 0.75 }]);
  });
});
