import { PackedStrings } from './packed';

const MANY = Array.from({ length: 10_000 }, (_, index) => index);

describe('packed collections', () => {
  it('give back strings of any length and script, across pages', () => {
    const texts = MANY.map((index) => ['', 'Zoë', '😀'][index % 3]!.repeat(index % 7));
    const packed = new PackedStrings();
    for (const text of texts) packed.push(text);
    expect(MANY.map((index) => packed.at(index))).toEqual(texts);
  });
});
