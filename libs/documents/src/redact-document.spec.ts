import { redact, redactText, replacing } from '../test/redact';

describe('redactDocument', () => {
  it.each([
    ['Naomi Eastwick notes.txt', '[PERSON] notes.txt'],
    ['2024_Naomi_Eastwick.txt', '2024_[PERSON].txt'],
    ['victor-prescott.TXT', '[PERSON].TXT'],
    ['/home/naomi/plain.txt', 'plain.txt'],
  ])('redacts the name %s', async (name, expected) => {
    expect((await redact(name, 'Victor Prescott')).name).toBe(expected);
  });

  it('counts by type and reports progress', async () => {
    const onProgress = jest.fn();
    const { counts } = await redact('a.txt', 'Victor Prescott, victor.prescott, 303-555-0178', { onProgress });
    expect(counts).toEqual({ PERSON: 2, PHONE_NUMBER: 1 });
    expect(onProgress).toHaveBeenLastCalledWith(1, 1);
  });

  it('accepts a stand-in that happens to be another found value', async () => {
    const replacer = replacing(() => 'Naomi Eastwick');
    expect(await redactText('a.txt', 'Victor Prescott; Naomi Eastwick', { replacer })).toBe(
      'Naomi Eastwick; Naomi Eastwick',
    );
  });

  it('withholds a result in which a found value keeps coming back', async () => {
    // The replacement cannot be told from the value, since a token is never taken for a stand-in.
    const replacer = { replace: () => '[PERSON_] Victor Prescott', tokens: new Map() };
    await expect(redact('a.txt', 'Victor Prescott', { replacer })).rejects.toMatchObject({ code: 'unverified' });
  });
});
