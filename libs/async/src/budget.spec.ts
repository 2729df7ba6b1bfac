import { setImmediate as tick } from 'node:timers/promises';
import { Budget } from './budget';

function lender(total, share) {
  const budget = new Budget(total, share);
  const loans = new Map();
  const take = (name, amount, signal?) =>
    budget.take(name[0], amount, signal).then((release) => loans.set(name, release));
  const granted = () => tick().then(() => [...loans.keys()]);
  return { take, granted, release: (name) => loans.get(name)() };
}

it('keeps an owner to its share, and serves another at once', async () => {
  const { take, granted, release } = lender(9, 3);
  for (const name of ['a1', 'a2', 'a3', 'b1']) void take(name, 2);
  expect(await granted()).toEqual(['a1', 'b1']);
  release('a1');
  release('a1');
  expect(await granted()).toEqual(['a1', 'b1', 'a2']);
});

it('lets owners take turns', async () => {
  const { take, granted, release } = lender(1, 1);
  for (const name of ['a1', 'a2', 'a3', 'b1', 'b2']) void take(name, 1);
  for (let step = 0; step < 4; step++) release((await granted()).at(-1));
  expect(await granted()).toEqual(['a1', 'a2', 'b1', 'a3', 'b2']);
});

it('lends more than the whole to one at a time, and leaves the rest', async () => {
  const { take, granted } = lender(9, 6);
  for (const [name, amount] of Object.entries({ a1: 100, b1: 100, c1: 3 })) void take(name, amount);
  expect(await granted()).toEqual(['a1', 'c1']);
});

it('lets no run of small loans keep a large one waiting', async () => {
  const { take, granted, release } = lender(9, 6);
  for (const [name, amount] of Object.entries({ a1: 2, a2: 2, a3: 2, a4: 2, b1: 6 })) void take(name, amount);
  for (const name of await granted().then((names) => names.slice(0, 2))) release(name);
  expect(await granted()).toEqual(['a1', 'a2', 'a3', 'b1']);
});

it('forgets a waiter at its signal', async () => {
  const { take, granted } = lender(9, 3);
  const waiting = new AbortController();
  const [, second] = [take('a1', 2), take('a2', 2, waiting.signal), take('a3', 1)];
  waiting.abort(new Error('Too long'));
  await expect(second).rejects.toThrow('Too long');
  expect(await granted()).toEqual(['a1', 'a3']);
});
