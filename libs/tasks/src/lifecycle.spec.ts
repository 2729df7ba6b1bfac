import { BlotterError } from '@blotter/errors';
import fc from 'fast-check';
import { artifactId, artifactOf, decide, evolve, isFinal, isPaused, isRunning, LANES, StaleAttempt, STATES } from '.';

const origin = { organizationId: 'o', workspaceId: 'w', environmentId: 'e', ttlHours: 1 };
const route = { skill: 'echo', queue: 'agent' };
const message = (messageId, withFile = false) => ({
  messageId,
  role: 'user',
  parts: [withFile ? { kind: 'file', url: 'u' } : { kind: 'text', text: messageId }],
});
const question = { messageId: 'q', role: 'agent', parts: [] };

const namesOf = (content) => content.artifacts.map((chunks) => artifactOf(content, chunks).name);

class Stream {
  events = [];
  task;

  constructor(first = {}) {
    this.run({ type: 'submit', origin, contextId: 'c', message: message('m0'), route, question, ...first });
  }

  run(command) {
    const events = decide(this.task, command);
    for (const event of events) {
      this.events.push({
        ...event,
        stream: 't',
        version: this.events.length + 1,
        at: '2027-01-01T00:00:00.000Z',
        actor: 'p',
      });
      this.task = evolve(this.task, this.events.at(-1));
    }
    return events.map(({ type }) => type);
  }

  get ticket() {
    return this.task.steps.run.ticket;
  }

  /** What a worker that sees the task now would report: an artifact named after the message that it works on. */
  result(state?) {
    const { turns, artifactCount, steps } = this.task;
    const number = artifactCount + 1;
    const artifact = { artifactId: artifactId(number), name: String(turns[0].message), parts: [] };
    return {
      type: 'report',
      ticket: steps.run.ticket,
      outputs: [{ kind: 'artifact', facts: { number }, artifact }],
      ending: state && { state },
    };
  }

  followUp(id, more = {}) {
    return this.run({ type: 'follow-up', reopen: false, message: message(id), route, ...more });
  }
}

describe('a task', () => {
  it('is done in one commit when it needs no claim', () => {
    const stream = new Stream();
    expect(stream.run(stream.result('completed'))).toEqual(['task.working', 'artifact.added', 'task.completed']);
    expect(stream.events.at(-1).data.consumed).toBe(1);
    expect(stream.task.steps).toEqual({});
  });

  it('does not complete while a follow-up waits', () => {
    const stream = new Stream();
    const result = stream.result('completed');
    stream.followUp('m1');
    expect(stream.run(result).at(-1)).toBe('message.consumed');
    expect(stream.run(stream.result('completed')).at(-1)).toBe('task.completed');
    expect(namesOf(stream.task.content)).toEqual(['1', '2']);
  });

  it('drops what a lost attempt produced, and refuses its late result', () => {
    const stream = new Stream();
    stream.run({ type: 'claim', lane: 'run', ticket: stream.ticket });
    stream.run(stream.result());
    const late = stream.result('completed');
    stream.run({ type: 'expire', lane: 'run', ticket: stream.ticket });
    expect(stream.task.content.artifacts).toEqual([]);
    expect(() => stream.run(late)).toThrow(StaleAttempt);
  });

  it('fails at the fifth lost claim, and spends nothing on waiting or on a claim that is handed back', () => {
    const stream = new Stream();
    const end = (type) => {
      expect(stream.run({ type: 'expire', lane: 'run', ticket: stream.ticket })).toEqual([]);
      stream.run({ type: 'claim', lane: 'run', ticket: stream.ticket });
      stream.run({ type, lane: 'run', ticket: stream.ticket });
      return stream.task.state;
    };
    expect(['release', 'expire', 'expire', 'release', 'expire', 'expire', 'expire'].map(end)).toEqual([
      ...Array(6).fill('working'),
      'failed',
    ]);
  });

  it("fetches a follow-up's files while the skill is still on an earlier message", () => {
    const stream = new Stream();
    stream.followUp('m1', { message: message('m1', true) });
    expect(stream.task.steps).toMatchObject({ run: { queue: 'agent' }, fetch: { queue: 'attachments' } });
    stream.run(stream.result('completed'));
    expect(stream.task.steps.run).toBeUndefined();
  });

  it('is purged only once it is final and its TTL is over', () => {
    const stream = new Stream();
    const purgeAt = (now) => stream.run({ type: 'purge-expired', now });
    expect(purgeAt('2099-01-01T00:00:00.000Z')).toEqual([]);
    stream.run({ type: 'cancel' });
    expect(purgeAt('2027-01-01T00:59:59.999Z')).toEqual([]);
    expect(purgeAt('2027-01-01T01:00:00.000Z')).toEqual(['task.purged']);
    expect(stream.task.content).toBeUndefined();
  });
});

const NEXT = {
  submitted: ['working', 'input-required', 'canceled'],
  working: ['input-required', 'auth-required', 'completed', 'failed', 'canceled', 'rejected'],
  'input-required': ['working', 'input-required', 'canceled', 'failed'],
  'auth-required': ['working', 'canceled', 'failed'],
  completed: ['submitted'],
  failed: [],
  canceled: [],
  rejected: [],
};

const weighted = (weights) =>
  fc.oneof(...Object.entries(weights).map(([value, weight]) => ({ arbitrary: fc.constant(value), weight })));
const moves = fc.array(
  fc.record({
    move: weighted({
      send: 8,
      prepare: 14,
      commit: 14,
      claim: 5,
      expire: 3,
      release: 1,
      fetch: 6,
      cancel: 1,
      erase: 1,
      purge: 1,
      read: 1,
    }),
    ending: weighted({ completed: 12, 'input-required': 2, 'auth-required': 1, failed: 1, rejected: 1 }),
    pick: fc.nat(),
  }),
  { maxLength: 80, size: 'max' },
);

/** Workers prepare commands from what they see, and commit them at any later time, or twice. */
function play(script, chosen) {
  const stream = new Stream(chosen ? {} : { route: undefined });
  const prepared = [];
  const acknowledged = [1];
  script.forEach(({ move, ending, pick }, index) => {
    const { steps, state, turns, version } = stream.task;
    const lane = LANES[pick % 2];
    try {
      if (move === 'send') {
        const plan = isPaused(state)
          ? { route: undefined, question, chosen: !turns[0].route && pick % 3 ? route : undefined }
          : {};
        stream.followUp('', { message: message(`m${index + 1}`, pick % 5 === 0), reopen: pick % 4 > 0, ...plan });
        if (!isPaused(state)) acknowledged.push(version + 1);
      } else if (move === 'prepare' && steps.run) {
        prepared.push(ending === 'completed' ? stream.result(ending) : { ...stream.result(ending), outputs: [] });
      } else if (move === 'commit' && prepared.length > 0)
        stream.run(prepared.at(-1 - (pick % Math.min(prepared.length, 3))));
      else if (['claim', 'expire', 'release'].includes(move) && steps[lane])
        stream.run({ type: move, lane, ticket: steps[lane].ticket });
      else if (move === 'fetch' && steps.fetch)
        stream.run({ type: 'store-files', ticket: steps.fetch.ticket, files: [{ kind: 'file', blobId: 'b' }] });
      else if (move === 'cancel' || move === 'erase') stream.run({ type: move });
      else if (move === 'purge') stream.run({ type: 'purge-expired', now: '2099' });
      else if (move === 'read') stream.run({ type: 'record-read' });
    } catch (error) {
      if (!(error instanceof BlotterError || error instanceof StaleAttempt)) throw error;
    }
    checkNow(stream.task, acknowledged);
  });
  return stream;
}

function checkNow({ state, steps, content }, acknowledged) {
  if (isRunning(state)) expect(steps.run ?? steps.fetch).toBeDefined();
  else expect(steps.run).toBeUndefined();
  if (isFinal(state)) expect(steps.fetch).toBeUndefined();
  if (!content) return;
  const answered = namesOf(content).map(Number);
  expect(answered).toEqual(state === 'completed' ? acknowledged : acknowledged.slice(0, answered.length));
}

it('has no illegal history, however commands interleave', () => {
  const seen = new Set();
  fc.assert(
    fc.property(moves, fc.boolean(), (script, chosen) => {
      const { events, task } = play(script, chosen);
      let state;
      for (const [index, { type }] of events.entries()) {
        seen.add(type);
        const next = STATES.find((candidate) => type === `task.${candidate}`);
        if (next && state) expect(NEXT[state]).toContain(next);
        if (type === 'artifact.added') expect(state).toBe('working');
        if (type === 'task.purged') expect([isFinal(state), index]).toEqual([true, events.length - 1]);
        state = next ?? state;
      }
      // The log alone, with no payloads, gives the same task but for its content.
      expect(events.map((event) => ({ ...event, content: undefined })).reduce(evolve, undefined)).toEqual({
        ...task,
        content: undefined,
      });
    }),
    { seed: 1, numRuns: 600 },
  );
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...STATES.map((state) => `task.${state}`),
      'message.consumed',
      'attempt.expired',
      'task.purged',
    ]),
  );
});
