import { setImmediate as tick } from 'node:timers/promises';
import { Quarantine } from './quarantine';

const [ORDINARY, SUSPECT, LAST_ATTEMPT] = [1, 2, 4];
const PATIENCE_MS = 10_000;

let quarantine, running;
beforeEach(() => {
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
  [quarantine, running] = [new Quarantine(PATIENCE_MS), new Map()];
});
afterEach(() => jest.useRealTimers());

async function offer(name, expiries, line = 'agent') {
  void quarantine.run(line, expiries, () => new Promise((resolve) => running.set(name, resolve)));
  await tick();
}

async function finish(name) {
  running.get(name)();
  running.delete(name);
  await tick();
}

const names = () => [...running.keys()];

it('runs suspects one at a time, with ordinary work beside them', async () => {
  await offer('before', ORDINARY);
  await offer('first', SUSPECT);
  await offer('second', SUSPECT);
  await offer('after', ORDINARY);
  expect(names()).toEqual(['before', 'first', 'after']);
  await finish('first');
  expect(names()).toEqual(['before', 'after', 'second']);
});

it('lets no suspect wait out a long one, or the backlog of another line', async () => {
  for (const name of ['long', 'second', 'third']) await offer(name, SUSPECT);
  await offer('short', SUSPECT, 'text');
  await jest.advanceTimersByTimeAsync(2 * PATIENCE_MS);
  expect(names()).toEqual(['long', 'second', 'short']);
});

it('runs a last attempt with nothing beside it, and never starts a suspect beside it', async () => {
  await offer('before', ORDINARY);
  await offer('last', LAST_ATTEMPT);
  await offer('suspect', SUSPECT);
  await offer('after', ORDINARY);
  expect(names()).toEqual(['before']);
  await finish('before');
  expect(names()).toEqual(['last']);
  await jest.advanceTimersByTimeAsync(100 * PATIENCE_MS);
  expect(names()).toEqual(['last', 'after']);
  await finish('last');
  expect(names()).toEqual(['after', 'suspect']);
});
