import { expectFinds } from '../test/marked';
import { createScanner, detect, redact, restore, SlowPatternError } from '.';

describe('a value found once', () => {
  it('is found in earlier and later passages of its task, however it is grouped, and in no other task', () => {
    const scanner = createScanner();
    const [earlier] = scanner.find([{ text: '00482913 rows' }, { text: 'MRN: 00482913' }]);
    expect(earlier).toMatchObject([{ type: 'HEALTHCARE_ID', start: 0, end: 8 }]);
    expect(scanner.find([{ text: 'see 0048-2913' }])).toMatchObject([[{ type: 'HEALTHCARE_ID', start: 4, end: 13 }]]);
    expect(createScanner().find([{ text: '00482913 rows' }])).toEqual([[]]);
  });

  it('is found in lower case where its owner writes so', () => {
    expectFinds('my name is «bill|PERSON». put «bill|PERSON» on the list');
  });

  it('is not found across other words, or when it is a small number', () => {
    expectFinds('First name: «Isa|PERSON», age «45|AGE». It is a box of 45.');
  });
});

describe('a policy', () => {
  it('finds what a kept link carries', () => {
    const policy = { entities: { URL: 'keep' as const } };
    expectFinds('https://x.com/?e=«ana@x.com|EMAIL_ADDRESS»&ssn=«123-45-6789|US_SSN»', { policy });
  });

  it('keeps types whole', () => {
    const policy = { entities: { EMAIL_ADDRESS: 'keep' as const } };
    expectFinds('«Ana Ruiz|PERSON» is at ana.ruiz@example.com.', { policy });
  });

  it('does not keep a known person who is taken for a kept type elsewhere', () => {
    const policy = { entities: { LOCATION: 'keep' as const } };
    expectFinds('We flew from Lyon to «Sydney|PERSON».\nFirst name: «Sydney|PERSON»', { policy });
  });

  it('spares never terms in names, and identifiers only whole', () => {
    const policy = { never: ['acme', 'help@acme.com', 'Paris'] };
    expectFinds('Acme wrote from help@acme.com to Paris «Hilton|PERSON» at «ph@acme.com|EMAIL_ADDRESS».', { policy });
  });

  it('finds always terms as whole words, over never and keep', () => {
    expectFinds('«BLUE-falcon|CUSTOM», «C++|CUSTOM» and 这是«蓝鹰|CUSTOM»计划, but not blue falconry', {
      policy: { always: ['blue falcon', 'c++', '蓝鹰'], never: ['c++'], action: 'keep' },
    });
  });

  it('gives its patterns the first claim, on the text as typed and as normalized', () => {
    const patterns = [
      { type: 'BADGE', regex: '\\bB-\\d{4}\\b' },
      { type: 'LOCKER', regex: 'L–\\d+' },
    ];
    expectFinds('badge «B-1234|BADGE», «B‑５６７８|BADGE» and «L–7|LOCKER»', { policy: { patterns } });
  });

  it('finds each match of a pattern once in long text', () => {
    const found = detect('go X12345 '.repeat(3000), { patterns: [{ type: 'CODE', regex: 'X\\d+|^go' }], threshold: 1 });
    expect(found.filter(({ type }) => type === 'CODE').map(({ text }) => text)).toEqual([
      'go',
      ...Array<string>(3000).fill('X12345'),
    ]);
  });

  it('runs a pattern that would backtrack for ever', () => {
    expect(detect(`${'a'.repeat(5000)}!`, { patterns: [{ type: 'RUN', regex: '(a+)+b' }], threshold: 1 })).toEqual([]);
  });

  it('stops a pattern that has used up its time', () => {
    let now = 0;
    const clock = jest.spyOn(performance, 'now').mockImplementation(() => (now += 400));
    try {
      expect(() => detect('aaaaaaaa', { patterns: [{ type: 'RUN', regex: 'a' }] })).toThrow(SlowPatternError);
    } finally {
      clock.mockRestore();
    }
  });

  it('drops findings below its threshold', () => {
    const text = 'Mail ana@example.com on Monday.';
    expect(detect(text).map(({ type }) => type)).toEqual(['EMAIL_ADDRESS', 'DATE_TIME']);
    expect(detect(text, { threshold: 0.5 }).map(({ type }) => type)).toEqual(['EMAIL_ADDRESS']);
  });
});

describe('the plain functions', () => {
  it('leave the tokens and labels of an earlier redaction alone', () => {
    const { text } = redact('Name: Ana Ruiz, password: hunter2, SSN 219-09-9999, [PERSON]');
    expect(redact(text).text).toBe(text);
  });

  it('name the fault in bad input', () => {
    expect(() => detect(7 as never)).toThrow('text must be a string');
    expect(() => redact('a', { policy: { action: 'hide' as never } })).toThrow('policy.action');
    expect(() => redact('a', { key: '' })).toThrow('key is empty');
    expect(() => restore('a', undefined as never)).toThrow('tokens must be');
  });
});

describe('long runs', () => {
  // Quadratic work on any of these would outlast the test runner's patience. bench/detector/scaling.mjs times them.
  it.each(['1', '.', '@', ' ', 'A', '1.', 'a@', 'A ', 'name: '])('of %j do not hide what follows', (unit) => {
    const text = `${unit.repeat(100_000 / unit.length)}\n\nWrite to ana@example.com`;
    expect(detect(text).at(-1)).toMatchObject({ type: 'EMAIL_ADDRESS', text: 'ana@example.com' });
  });
});
