import { tokenize } from '../text/tokens';
import { KINDS } from './kinds';
import { loadNetwork } from './network';
import { TAGGER } from './tagger';

describe('network', () => {
  const outputsOf = (text: string) => {
    const rows = new Map<number, number[]>();
    loadNetwork().run(tokenize(text), (index, outputs) => rows.set(index, [...outputs]));
    return rows;
  };

  it('reads a long text in windows, and finds the same on either side of a seam', () => {
    const rows = outputsOf('Then Ana Ruiz left Oslo by train. '.repeat(200));
    const likeliest = (index: number) => rows.get(index)?.indexOf(Math.max(...rows.get(index)!.slice(0, 12))) ?? 0;
    for (let index = 0; index < 1600; index += 8)
      expect([1, 2, 3, 4].map((at) => likeliest(index + at))).toEqual([1, 1, 0, 3]);
  });

  it.each([0, 1, 464, 511, 512, 513, 992])('visits each of %i names once', (count) => {
    const visited: number[] = [];
    loadNetwork().run(tokenize('Okafor '.repeat(count)), (index) => visited.push(index));
    expect(visited.sort((a, b) => a - b)).toEqual([...Array(count).keys()]);
  });

  it('stops plain words early', () => {
    expect([...outputsOf('We asked Kofi Mensah if he would come').keys()].sort()).toEqual([2, 3]);
  });

  it('keeps nothing of one text for the next, also once its store of words has turned over', () => {
    const before = outputsOf('Ask Ana');
    outputsOf(Array.from({ length: 40_000 }, (_, index) => `w${index.toString(36)}`).join(' '));
    expect(outputsOf('Ask Ana')).toEqual(before);
  });
});

describe('tagger', () => {
  it('tells people, organizations and places apart', () => {
    const tokens = tokenize('Kofi Mensah left Siemens last year and moved to Portugal.');
    const guesses = TAGGER.guess(tokens, 0.5).map(({ first, last, shares }) => [
      KINDS[shares.indexOf(Math.max(...shares))],
      first,
      last,
    ]);
    expect(guesses).toEqual([
      ['PERSON', 0, 1],
      ['ORGANIZATION', 3, 3],
      ['LOCATION', 9, 9],
    ]);
  });

  it('knows which names are everyday words too', () => {
    expect(['Mark', 'hill', 'Baker', 'Ingrid', 'okafor'].map((word) => TAGGER.isOrdinary(word))).toEqual([
      true,
      true,
      true,
      false,
      false,
    ]);
  });
});
