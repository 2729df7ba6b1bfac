import { keyOf, shapeRow, trigramRow, wordHash } from './features';
import { loadNetwork } from './network';
import { isOrdinaryWord, tagNames } from './tagger';

describe('features', () => {
  // The numbers are those that training/features.py gives.
  it.each<[string, number, number[], number]>([
    ['the', 1510468864, [5445, 3762], 49],
    ['José', 2029116213, [10741, 5144], 133],
    ['McCoy', 1872126870, [7446, 10440], 177],
    ['NASA', 1518083645, [7986, 3817], 93],
    ['B2b', 885024235, [15623, 24], 209],
    ['2024', 1526094983, [236, 2874], 293],
    ['Иван', 1656736022, [7537, 12353], 133],
    ['🎉', 1185602950, [13896], 1],
  ])('of %s are those of training', (word, hash, trigrams, shape) => {
    const key = keyOf(word);
    expect([wordHash(key), trigrams.map((_, at) => trigramRow(key, at)), shapeRow(word, key.length, ' ')]).toEqual([
      hash,
      trigrams,
      shape,
    ]);
  });
});

describe('network', () => {
  const logitsOf = (text: string) => {
    const rows = new Map<number, number[]>();
    loadNetwork().run(text, (_, index, logits) => rows.set(index, [...logits]));
    return rows;
  };

  it('scores a token alike on either side of a seam between windows', () => {
    const rows = logitsOf('Then Ana Ruiz left Lyon by train. '.repeat(200));
    expect(rows.size).toBeGreaterThanOrEqual(600);
    for (let index = 32; index < 1560; index++) expect(rows.get(index)).toEqual(rows.get(index + 8));
  });

  it.each([0, 1, 511, 512, 513, 992])('visits each of %i names once', (count) => {
    const visited: number[] = [];
    loadNetwork().run('Okafor '.repeat(count), (_, index) => visited.push(index));
    expect(visited).toEqual([...Array(count).keys()]);
  });

  it('stops plain words early', () => {
    expect([...logitsOf('We asked Kofi Mensah if he would come').keys()]).toEqual([2, 3]);
  });

  it('keeps nothing of one text for the next', () => {
    const before = logitsOf('Ask Ana');
    logitsOf('Something much longer, about Kofi Mensah of Accra and his many friends');
    expect(logitsOf('Ask Ana')).toEqual(before);
  });
});

describe('tagger', () => {
  it('tells people, organizations and places apart', () => {
    const text = 'Kofi Mensah left Siemens last year and moved to Portugal.';
    expect(tagNames(text, 0.5).map(({ type, start, end }) => `${type} ${text.slice(start, end)}`)).toEqual([
      'PERSON Kofi Mensah',
      'ORGANIZATION Siemens',
      'LOCATION Portugal',
    ]);
  });

  it('knows which names are everyday words too', () => {
    expect(['Mark', 'hill', 'Ingrid', 'okafor'].map(isOrdinaryWord)).toEqual([true, true, false, false]);
  });
});
