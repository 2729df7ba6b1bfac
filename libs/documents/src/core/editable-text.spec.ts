import fc from 'fast-check';
import { applyEdits, type Edit, joined, unescaped } from './editable-text';
import { Splices } from './splices';

const letters = fc.string({ unit: fc.constantFrom('a', 'b', ' '), maxLength: 6 });

function editsWithin(length: number, cuts: number[]): Edit[] {
  const points = [...new Set(cuts.map((cut) => cut % (length + 1)))].sort((a, b) => a - b);
  return points.flatMap((start, i) =>
    i % 2 === 0 && i + 1 < points.length ? { start, end: points[i + 1]!, text: `X${i}` } : [],
  );
}

describe('editable text', () => {
  it('edits joined pieces as it would the whole, however the source is cut into chunks', () => {
    const property = fc.property(
      fc.array(letters),
      fc.array(fc.nat()),
      fc.integer({ min: 1, max: 9 }),
      (pieces, cuts, size) => {
        const splices = new Splices();
        let source = '';
        const text = joined(
          pieces.map((piece) => {
            source += `${piece}|`;
            return splices.at(source.length - piece.length - 1, piece);
          }),
        );
        const edits = editsWithin(text.text.length, cuts);
        text.edit(edits);
        const result = (source.match(new RegExp(`.{1,${size}}`, 'g')) ?? []).map(splices.splicer()).join('');
        expect(result.replaceAll('|', '')).toBe(applyEdits(text.text, edits));
        expect(result.split('|')).toHaveLength(pieces.length + 1);
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it('edits decoded text without cutting an escape', () => {
    const decode = (text: string) => text.replaceAll('&amp;', '&').replaceAll('&nil;', '');
    const property = fc.property(
      fc.array(fc.constantFrom('a', '&amp;', '&nil;')),
      fc.array(fc.nat()),
      (units, cuts) => {
        const splices = new Splices();
        const source = units.join('');
        const text = unescaped(splices.at(0, source), /&\w+;/g, decode);
        const edits = editsWithin(text.text.length, cuts);
        text.edit(edits);
        expect(decode(splices.splicer()(source))).toBe(applyEdits(text.text, edits));
      },
    );
    fc.assert(property, { seed: 1 });
  });
});
