import { createHash } from 'node:crypto';
import { api, HeaderClient, newKey, newOrganization } from '../access/support';
import { API_KEY, Installation } from '../support/installation';

const TEXT = '😀 John Smith lives at 123 Main St. Mail john@example.com, zip code 90210x7.';

const installation = new Installation();
let client;
beforeAll(async () => ({ client } = await installation.start()));
afterAll(() => installation.remove());

const basic = (user, key) => new HeaderClient(client.url, { authorization: `Basic ${btoa(`${user}:${key}`)}` });
const analyze = (fields, as = client) =>
  as.http('/presidio/analyze', { body: { text: TEXT, language: 'en', ...fields } });
const anonymize = (body) => client.http('/presidio/anonymize', { body });

/** Each result's type and text, by Python's offsets. */
async function found(fields, as?) {
  const { body } = await analyze(fields, as);
  const characters = [...(fields.text ?? TEXT)];
  return body.map(({ entity_type: type, start, end }) => `${type} ${characters.slice(start, end).join('')}`).sort();
}

test('analyze gives results in code points, which anonymize takes as they are', async () => {
  const text = '😀 John Smith, john@example.com';
  const { body: results, headers } = await analyze({ text }, basic('anyone', API_KEY));
  expect(results).toContainEqual({
    entity_type: 'PERSON',
    start: 2,
    end: 12,
    score: expect.any(Number),
    analysis_explanation: null,
  });
  const anonymized = await anonymize({ text, analyzer_results: results });
  expect(anonymized.body).toEqual({
    text: '😀 <PERSON>, <EMAIL_ADDRESS>',
    items: [
      {
        start: 12,
        end: 27,
        entity_type: 'EMAIL_ADDRESS',
        text: '<EMAIL_ADDRESS>',
        operator: 'replace',
        score: expect.any(Number),
      },
      { start: 2, end: 10, entity_type: 'PERSON', text: '<PERSON>', operator: 'replace', score: expect.any(Number) },
    ],
  });
  const kept = await anonymize({ text, analyzer_results: [] });
  const colleague = await newKey(client);
  for (const id of [headers, kept.headers].map((each) => each.get('x-blotter-task-id'))) {
    const task = await colleague.get(id);
    expect([task.status.state, /john/i.test(JSON.stringify(task))]).toEqual(['completed', false]);
  }
});

test("entities are filtered, and Presidio's broader names cover Blotter's finer ones", async () => {
  expect(await found({ entities: ['PERSON', 'LOCATION'] })).toContainEqual(
    expect.stringMatching(/^LOCATION 123 Main St/),
  );
  expect(
    await found({ entities: ['EMAIL_ADDRESS'], text: 'See https://example.com/u?mail=john@example.com now' }),
  ).toEqual(['EMAIL_ADDRESS john@example.com']);
});

test('an identifier is of the national type that its label names', async () => {
  const text = 'John Smith drivers license is AC432223. Thanks a lot, and the order number is ORD-77120.';
  expect(await found({ text, entities: ['US_SSN', 'US_DRIVER_LICENSE'] })).toEqual(['US_DRIVER_LICENSE AC432223']);
});

test('allow lists, thresholds, context and batches', async () => {
  const entities = ['PERSON', 'EMAIL_ADDRESS'];
  expect(await found({ entities, allow_list: ['John Smith', 'john'] })).toEqual(['EMAIL_ADDRESS john@example.com']);
  expect(await found({ entities, allow_list: ['@EXAMPLE\\.com$'], allow_list_match: 'regex' })).toEqual([
    'PERSON John Smith',
  ]);
  expect(await found({ entities, allow_list: ['@EXAMPLE'], allow_list_match: 'regex', regex_flags: 0 })).toHaveLength(
    2,
  );
  expect(await found({ text: '48213977' })).toEqual([]);
  expect(await found({ text: '48213977', context: ['passport', 'number'] })).toEqual([
    expect.stringMatching(/ 48213977$/),
  ]);
  const { body } = await analyze({ text: ['Mail john@example.com', '', 'Nothing here. '.repeat(1000)] });
  expect(body.map((results) => results.length)).toEqual([1, 0, 0]);
});

test.each([0, 1000])(
  'ad hoc recognizers have their own scores, which context raises (after %d sentences)',
  async (length) => {
    const recognizers = [
      {
        name: 'Lockers',
        supported_entity: 'LOCKER',
        patterns: [{ name: 'weak', regex: '\\bl\\d{2}\\b', score: 0.01 }],
        context: ['locker'],
      },
      { supported_entity: 'TITLE', deny_list: ['Archduke'] },
      { supported_entity: 'TITLE', deny_list: ['has'], supported_language: 'de' },
    ];
    const text = `${'It is so. '.repeat(length)}L11 is free, but the archduke has locker L12.`;
    const request = { text, ad_hoc_recognizers: recognizers, entities: ['LOCKER', 'TITLE'] };
    expect(await found(request)).toEqual(['LOCKER L11', 'LOCKER L12', 'TITLE archduke']);
    expect(await found({ ...request, regex_flags: 8 })).toEqual(await found(request));
    expect(await found({ ...request, score_threshold: 0.4, context: ['Lockers'] })).toContain('LOCKER L11');
    const { body } = await analyze({ ...request, score_threshold: 0.4, return_decision_process: true });
    expect(body.map(({ score }) => score)).toEqual([1, 0.4]);
    expect(body[1].analysis_explanation).toMatchObject({
      recognizer: 'Lockers',
      original_score: 0.01,
      supportive_context_word: 'locker',
    });
  },
);

test('each operator, with results that overlap or stand side by side', async () => {
  const salt = 'sixteen bytes or more';
  const at = (type, start, end, score = 0.5) => ({ entity_type: type, start, end, score });
  const { body } = await anonymize({
    text: 'Ana Ruiz|4111😀1|mail|gone|stay|else',
    analyzer_results: [
      at('A', 0, 3),
      at('A', 4, 8),
      at('X', 5, 7, 1),
      at('B', 9, 13),
      at('B', 11, 15),
      at('X', 16, 20, 0.1),
      at('C', 16, 20),
      at('D', 21, 25),
      at('E', 26, 30),
      at('constructor', 31, 35),
    ],
    anonymizers: {
      A: { type: 'replace', new_value: 'someone' },
      B: { type: 'mask', masking_char: '*', chars_to_mask: 3, from_end: true },
      C: { type: 'hash', salt },
      D: { type: 'redact' },
      E: { type: 'keep' },
      DEFAULT: { type: 'replace', new_value: '?' },
    },
  });
  expect(body.text).toBe(`someone|411***|${createHash('sha256').update(`mail${salt}`).digest('hex')}||stay|?`);
});

const one = { text: 'Ana', analyzer_results: [{ entity_type: 'PERSON', start: 0, end: 3, score: 1 }] };
const pattern = (regex) => ({ ad_hoc_recognizers: [{ supported_entity: 'A', patterns: [{ regex, score: 1 }] }] });
test.each([
  [400, /text must be/, () => analyze({ text: undefined })],
  [400, /language must be one of/, () => analyze({ language: 'ar' })],
  [400, /lists NRP, which is not supported/, () => analyze({ entities: ['NRP'] })],
  [400, /nlp_artifacts is not supported/, () => analyze({ nlp_artifacts: {} })],
  [400, /patterns\[0\]\.regex is not RE2/, () => analyze(pattern('(?=a)b'))],
  [400, /match more than 100000 times/, () => analyze({ ...pattern('[a-z]'), text: 'it is so '.repeat(17_000) })],
  [400, /regex_flags may combine/, () => analyze({ regex_flags: 64 })],
  [422, /type must be one of/, () => anonymize({ ...one, anonymizers: { DEFAULT: { type: 'encrypt', key: 'k' } } })],
  [
    422,
    /chars_to_mask must be/,
    () => anonymize({ ...one, anonymizers: { PERSON: { type: 'mask', masking_char: '*' } } }),
  ],
  [422, /text length is 2/, () => anonymize({ ...one, text: 'An' })],
  [422, /analyzer_results must/, () => anonymize({ text: 'Ana' })],
  [401, /key|credential/, () => analyze({}, basic('anyone', 'wrong'))],
  [404, /analyze, anonymize/, () => client.http('/presidio/deanonymize', { body: {} })],
])('%d: %s', async (status, message, call) => {
  expect(await call()).toMatchObject({ status, body: { error: expect.stringMatching(message) } });
});

test('the user name picks the environment, whose policy applies, and HTTP Basic works nowhere else', async () => {
  const { client: admin, apiKey, workspaceId } = await newOrganization(client);
  const { id } = await api(admin, 'POST', `/api/workspaces/${workspaceId}/environments`, { name: 'own' });
  await api(admin, 'PATCH', `/api/environments/${id}`, {
    policy: { patterns: [{ type: 'BADGE', regex: 'badge-\\w' }] },
  });
  expect(await found({ text: 'It is badge-q', entities: ['BADGE'] }, basic(id, apiKey))).toEqual(['BADGE badge-q']);
  expect(await api(basic(id, apiKey), 'GET', '/presidio/supportedentities?language=de')).toEqual(
    expect.arrayContaining(['PERSON', 'BADGE']),
  );
  expect((await basic(id, apiKey).http('/api/workspaces')).status).toBe(401);
});
