import { parse } from 'csv-parse/sync';
import { pictureOf } from '../../documents/test/pictures';
import { redactFile, restore } from '.';

const CSV = 'email,phone,sku\nana@example.com,+44 20 7946 0958,A1\n';

it('redacts a file with tokens that restore it, and names a field that matches nothing', async () => {
  const result = await redactFile(Buffer.from(CSV), { name: 'a.csv', policy: { fields: { skew: 'keep' } } });
  expect(result).toMatchObject({ counts: { EMAIL_ADDRESS: 1, PHONE_NUMBER: 1 }, unmatchedFields: ['skew'] });
  expect(String(result.bytes)).not.toMatch(/ana@|7946/);
  expect(restore(String(result.bytes), result.tokens)).toBe(CSV);
});

it('writes no cell of the report that a spreadsheet would run', async () => {
  const { report } = await redactFile(Buffer.from(CSV), { name: '=1+1.csv', policy: { action: 'synthesize' } });
  expect(parse(report)[2]).toEqual([
    "'=1+1.csv",
    'row 2, column 2',
    'PHONE_NUMBER',
    expect.stringMatching(/^'\+44 /),
    expect.any(String),
  ]);
});

it('removes a picture unread where the policy says so', async () => {
  const { removed } = await redactFile(await (await pictureOf('Ana Ruiz')).png().toBuffer(), {
    policy: { pictures: 'remove' },
  });
  expect(removed).toContain('pictures');
});
