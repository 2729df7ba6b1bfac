import { PackedMap, PackedStrings } from './packed';

const MANY = Array.from({ length: 10_000 }, (_, index) => index);

describe('packed collections', () => {
  it('give back strings of any length and script, across pages', () => {
    const texts = MANY.map((index) => ['', 'Zoë', '😀'][index % 3]!.repeat(index % 7));
    const packed = new PackedStrings();
    for (const text of texts) packed.push(text);
    expect(MANY.map((index) => packed.at(index))).toEqual(texts);
  });

  it('keep every key as the map grows, also keys that differ only in their high bits', () => {
    const map = new PackedMap();
    const keyOf = (index: number) => (index % 4) * 2 ** 40 + (index >> 2) * 7919;
    for (const index of MANY) map.set(keyOf(index), index + 1);
    expect(MANY.map((index) => map.get(keyOf(index)) - 1)).toEqual(MANY);
    expect([map.size, map.get(1)]).toEqual([MANY.length, 0]);
  });
});
