import fc from 'fast-check';
import { AnswerRestorer } from '.';

const [NAME, ADDRESS] = ['[PERSON_k3f9x2m7qa0d]', '[STREET_ADDRESS_0000000000ab]'];
const TOKENS = new Map([
  [NAME, 'Ana "A" Ruiz'],
  [ADDRESS, '12 Main St\nFlat C:\\2'],
]);
const WORDS = [
  ...TOKENS,
  ['PERSON_K3F9X2M7QA0D', TOKENS.get(NAME)!],
  ...['[PERSON_000000000000]', 'OK', '[', '[1]', '"', 'é😀'].map((word) => [word, word]),
];

const chunk = (index: number, delta: object, finish: string | null = null) =>
  JSON.stringify({ id: 'c', choices: [{ index, delta, finish_reason: finish }] });
const deltasOf = (events: string[]) => events.map((event) => JSON.parse(event).choices[0].delta);

/** For each field: its delta, how a text is written in it, and its piece of a delta. */
const FIELDS = [
  { wrap: (content) => ({ content }), write: (text) => `So ${text}`, read: (delta) => delta.content },
  { wrap: (reasoning) => ({ reasoning }), write: (text) => `Hm ${text}`, read: (delta) => delta.reasoning },
  ...[0, 1].map((index) => ({
    wrap: (piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] }),
    write: (text) => JSON.stringify({ to: text }),
    read: (delta) => delta.tool_calls?.find((call) => call.index === index)?.function.arguments,
  })),
];

it('restores every field of every choice, however they are cut and interleaved', () => {
  const cuts = fc.array(fc.tuple(fc.nat(7), fc.integer({ min: 1, max: 30 })), { maxLength: 120, size: 'max' });
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...WORDS), { maxLength: 5 }), cuts, fc.boolean(), (words, cuts, finishes) => {
      const [sent, wanted] = [0, 1].map((side) => words.map((word) => word[side]).join(' '));
      const streams = [0, 1].flatMap((index) => FIELDS.map((field) => ({ ...field, index, rest: field.write(sent) })));
      const chunks = [...cuts, ...streams.map((_, at) => [at, Infinity])].map(([at, size]) => {
        const stream = streams[at];
        const piece = stream.rest.slice(0, size);
        stream.rest = stream.rest.slice(size);
        return chunk(stream.index, stream.wrap(piece));
      });
      const restorer = new AnswerRestorer(TOKENS);
      const ends = finishes ? [chunk(0, {}, 'stop'), chunk(1, {}, 'stop')] : [];
      const events = [...chunks, ...ends, '[DONE]'].flatMap((data) => restorer.event(data));

      expect(events.pop()).toBe('[DONE]');
      const choices = events.map((event) => JSON.parse(event).choices[0]);
      for (const { index, read, write } of streams) {
        const own = choices.filter((choice) => choice.index === index);
        expect(own.map(({ delta }) => read(delta) ?? '').join('')).toBe(write(wanted));
        expect(own.at(-1).finish_reason).toBe(finishes ? 'stop' : null);
      }
    }),
    { seed: 18, numRuns: 500 },
  );
});

it('holds back only what may begin a token, and never an id or a name', () => {
  const restorer = new AnswerRestorer(TOKENS);
  const call = { tool_calls: [{ index: 0, id: 'call_AB', function: { name: 'getID' } }] };
  const deltas = [{ content: 'Dear' }, { content: ' [PERS' }, call, { content: 'ON_k3f9x2m7qa0d] or' }];
  expect(deltasOf(deltas.flatMap((delta) => restorer.event(chunk(0, delta))))).toEqual([
    { content: 'Dear' },
    { content: ' ' },
    call,
    { content: 'Ana "A" Ruiz or' },
  ]);
});

it('keeps an answer in JSON valid', () => {
  const body = JSON.stringify({ choices: [{ message: { content: ` {"to": "${NAME}", "at": "${ADDRESS}"}` } }] });
  const { content } = JSON.parse(new AnswerRestorer(TOKENS).body(body)).choices[0].message;
  expect(Object.values(JSON.parse(content))).toEqual([...TOKENS.values()]);
});

it('restores nothing in the fields that the next request sends unchanged', () => {
  const kept = {
    tool_calls: [
      { index: 0, id: NAME, function: { name: NAME }, extra_content: { google: { thought_signature: NAME } } },
    ],
    reasoning_details: [{ type: NAME, format: NAME, signature: NAME, data: NAME }],
  };
  const restorer = new AnswerRestorer(TOKENS);
  const body = JSON.stringify({ choices: [{ message: kept }] });
  expect([restorer.body(body), ...deltasOf(restorer.event(chunk(0, kept)))]).toEqual([body, kept]);
});

it('holds no more for a long answer than for a short one, and nothing for a finished one', () => {
  const restorer = new AnswerRestorer(TOKENS);
  const event = chunk(0, { content: 'word ' });
  for (let count = 0; count < 100; count++) restorer.event(event);
  expect(restorer.heldChars).toBe(event.length);
  restorer.event(chunk(0, {}, 'stop'));
  expect(restorer.heldChars).toBe(0);
});
