import { createScanner } from '@blotter/pii';
import { redact, redactText, scanner } from '../../test/redact';
import { detectDocument } from '..';

const base64 = (text: string) => Buffer.from(text).toString('base64');

describe('JSON', () => {
  it.each([
    [
      '{"n": 12345678901234567890123, "x": 1.10, "ssn": 287439420}',
      '{"n": 12345678901234567890123, "x": 1.10, "ssn": "[US_SSN]"}',
    ],
    ['["\\u00e9 v\\u0040example.com\\n"]', '["\\u00e9 [EMAIL_ADDRESS]\\n"]'],
    ['{"a": "v@example.com", "a": 1}', '{"a": "[EMAIL_ADDRESS]", "a": 1}'],
    ['{"a@example.com": 1, "b@example.com": 2}', '{"[EMAIL_ADDRESS]": 1, "[EMAIL_ADDRESS] (2)": 2}'],
    ['[{"name": "SSN", "value": "287439420"}]', '[{"name": "SSN", "value": "[US_SSN]"}]'],
    [`["${base64('Ask Victor Prescott')}"]`, `["${base64('Ask [PERSON]')}"]`],
    ['{"ssn": "287439420"}\n{"old": 287439420}\n', '{"ssn": "[US_SSN]"}\n{"old": "[US_SSN]"}\n'],
  ])('redacts %s', async (source, expected) => {
    expect(await redactText('a.json', source)).toBe(expected);
  });

  it.each([
    ['{"t":[["sku","ssn"],["123456780","#"]]}', '287439421', 'US_SSN'],
    ['{"columns":["sku","password"],"rows":[["12","#"]]}', 'sunshine', 'PASSWORD'],
    ['{"question":"Passport number","answer":"#"}', 'X1234567', 'ID_NUMBER'],
    ['{"value":"#","name":"SSN","type":"text"}', '287439422', 'US_SSN'],
    ['{"ssn":{"L":[{"S":"#"}]}}', '287439425', 'US_SSN'],
    ['{"dob":{"month":"#"}}', '3', 'DATE_OF_BIRTH'],
    ['[{"first":"#","last":"#"}]', 'Long', 'PERSON'],
    ['{"employee":{"last":"#"}}', 'Best', 'PERSON'],
    ['{"user":{"pass":"#"}}', 'sunshine', 'PASSWORD'],
    ['{"body": "{\\"ssn\\": \\"#\\"}"}', '287439420', 'US_SSN'],
  ])('knows a value by its surroundings in %s', async (template, value, type) => {
    expect(await redactText('a.json', template.replaceAll('#', value), { scanner: createScanner() })).toBe(
      template.replaceAll('#', `[${type}]`),
    );
  });

  it('empties base64 that it cannot inspect, and says so', async () => {
    const { bytes, removed } = await redact('a.json', JSON.stringify([base64('\0binary'.repeat(300))]));
    expect([bytes.toString(), removed]).toEqual(['[""]', [expect.stringContaining('cannot be inspected')]]);
  });

  it('points at each value', async () => {
    const bytes = Buffer.from('{"a/b": [1, {"c": "303-555-0178"}]}');
    expect(await detectDocument({ name: 'a.json', bytes }, { scanner })).toMatchObject([
      { place: { path: '/a~1b/1/c' } },
    ]);
  });

  it.each([
    ['{"a": [1, 2', 'corrupt'],
    ['['.repeat(100_000), 'too-large'],
  ])('refuses a broken or bottomless file', async (source, code) => {
    await expect(redact('a.json', source)).rejects.toMatchObject({ code });
  });
});
