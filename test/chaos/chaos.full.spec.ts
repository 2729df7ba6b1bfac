import { chaos } from './chaos';

const patched = (name) => ({
  seed: 1,
  settleSeconds: 10,
  settings: { NODE_OPTIONS: `--import=./test/chaos/${name}.mjs` },
});

it('loses, strands and doubles nothing under faults', async () => {
  const { problems, figures } = await chaos({ tasks: 2000, faults: 12, seed: 1 });
  expect([problems, figures.tasks]).toEqual([[], 2000]);
});

it('would notice if late attempts were not fenced', async () => {
  const { problems } = await chaos({ ...patched('without-fencing'), tasks: 600, faults: 2 });
  expect(problems).toContainEqual(expect.stringContaining('changed after its end'));
});

it('would notice if overdue work were not recovered', async () => {
  const { problems } = await chaos({ ...patched('without-recovery'), tasks: 1500, faults: 8 });
  expect(problems).toContainEqual(expect.stringContaining('stuck'));
});
