import { scanner } from '../test/redact';
import { detectDocument } from './detect-document';

describe('detectDocument', () => {
  const detect = (rows: number, maxFindings: number, find = scanner.find.bind(scanner)) => {
    const text = Array.from({ length: rows }, (_, row) => `${row}@example.com,${'word '.repeat(200)}${row}\n`).join('');
    return detectDocument({ name: 'a.csv', bytes: Buffer.from(text) }, { scanner: { find }, maxFindings });
  };

  it('lists as many findings as it may', async () => {
    expect(await detect(10, 10)).toHaveLength(10);
  });

  it('gives up as soon as there are more', async () => {
    const find = jest.fn(scanner.find.bind(scanner));
    await expect(detect(2000, 10, find)).rejects.toThrow('more than 10 findings');
    expect(find).toHaveBeenCalledTimes(1);
  });
});
