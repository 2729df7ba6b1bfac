import { createReplacer, createScanner, detectContents, redactContents, restoreContent, type Content } from '.';

const key = Buffer.from('test key');
const redactOne = (content: Content, policy = {}) => {
  const replacer = createReplacer(policy, key);
  return { ...redactContents([content], createScanner(policy), replacer)[0]!, tokens: replacer.tokens };
};

describe('contents', () => {
  it('counts offsets in code points and in UTF-16 units', () => {
    const [entities] = detectContents([{ text: '🎉🎉 ana@example.com' }], createScanner());
    expect(entities).toMatchObject([{ text: 'ana@example.com', start: 3, end: 18, utf16Start: 5, utf16End: 20 }]);
  });

  it('keeps the structure of data and restores it', () => {
    const json = '{"a/b":[1,true,null,{"__proto__":"write to ana@example.com"}],"bo@example.org":{"n":2.5}}';
    const { content, entities, tokens } = redactOne({ data: JSON.parse(json) });
    expect(JSON.stringify([content, entities])).not.toContain('example');
    expect(entities).toMatchObject([
      { path: '/a~1b/3/__proto__' },
      { path: `/${entities[1]!.replacement}`, inKey: true },
    ]);
    expect(JSON.stringify(restoreContent(content, (token) => tokens.get(token)).content)).toBe(`{"data":${json}}`);
  });

  it('takes keys, naming siblings and a first row as context, and leaves other numbers as numbers', () => {
    const data = {
      user: { firstName: 'Hope', ssn: 219099999, visits: 123456789 },
      fields: [{ label: 'Date of birth', value: '19610307' }],
      rows: [
        ['qty', 'zip code'],
        [94111, 94110],
      ],
    };
    expect(redactOne({ data }, { action: 'label' }).content).toEqual({
      data: {
        user: { firstName: '[PERSON]', ssn: '[US_SSN]', visits: 123456789 },
        fields: [{ label: 'Date of birth', value: '[DATE_OF_BIRTH]' }],
        rows: [
          ['qty', 'zip code'],
          [94111, '[POSTAL_CODE]'],
        ],
      },
    });
  });

  it('keeps both entries when two keys are replaced alike', () => {
    const { content } = redactOne({ data: { 'ana@example.com': 1, 'bo@example.com': 2 } }, { action: 'label' });
    expect(content).toEqual({ data: { '[EMAIL_ADDRESS]': 1, '[EMAIL_ADDRESS] (2)': 2 } });
  });

  it('lists the tokens that it cannot restore', () => {
    const text = '[PERSON_k3f9x2m7qa0d] and [PERSON_k3f9x2m7qa0d]';
    expect(restoreContent({ text }, () => undefined)).toEqual({
      content: { text },
      unknown: ['[PERSON_k3f9x2m7qa0d]'],
    });
  });

  it('refuses data that is nested too deeply to walk', () => {
    const data: unknown = JSON.parse('['.repeat(600) + ']'.repeat(600));
    expect(() => detectContents([{ data }], createScanner())).toThrow('nested more than');
  });
});
