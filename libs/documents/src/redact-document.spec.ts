import { redact, redactText, replacing, scanner } from '../test/redact';

describe('redactDocument', () => {
  it.each([
    ['Naomi Eastwick notes.txt', '[PERSON] notes.txt'],
    ['2024_Naomi_Eastwick.txt', '2024_[PERSON].txt'],
    ['victor-prescott.TXT', '[PERSON].TXT'],
    ['/home/naomi/plain.txt', 'plain.txt'],
  ])('redacts the name %s', async (name, expected) => {
    expect((await redact(name, 'Victor Prescott')).name).toBe(expected);
  });

  it('replaces a doubtful finding in a name only below the threshold, or if the content bears it out', async () => {
    const find = (passages) => scanner.find(passages).map((found) => found.map((each) => ({ ...each, score: 0.6 })));
    const nameOf = async (content: string, nameThreshold?: number) =>
      (await redact('Victor Hugo.txt', content, { scanner: { ...scanner, find }, nameThreshold })).name;
    expect([await nameOf('a'), await nameOf('a', 0.75), await nameOf('Victor Hugo', 0.75)]).toEqual([
      '[PERSON].txt',
      'Victor Hugo.txt',
      '[PERSON].txt',
    ]);
  });

  it('lets a spared occurrence excuse no other that is still there on reading back', async () => {
    const replacer = replacing(jest.fn().mockReturnValueOnce('[PERSON_] Victor Prescott').mockReturnValue('#'));
    const spared = [{ field: 0, utf16Start: 17, text: 'Victor Prescott' }];
    expect(await redactText('a.txt', 'Victor Prescott; Victor Prescott', { replacer, spared })).toBe('[PERSON_] #; #');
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
