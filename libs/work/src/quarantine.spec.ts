import { setImmediate as tick } from 'node:timers/promises';
import { Quarantine } from './quarantine';

it('runs each suspect with nothing beside it', async () => {
  const quarantine = new Quarantine(10_000);
  const trace = [];
  const job = (name) => async () => {
    trace.push(`${name} starts`);
    for (let step = 0; step < 3; step++) await tick();
    trace.push(`${name} ends`);
  };
  const early = [
    quarantine.runOrdinary(job('before')),
    quarantine.runSuspect(job('first')),
    quarantine.runSuspect(job('second')),
  ];
  await tick();
  await Promise.all([...early, quarantine.runOrdinary(job('after'))]);
  for (const suspect of ['first', 'second']) {
    const start = trace.indexOf(`${suspect} starts`);
    expect(trace[start + 1]).toBe(`${suspect} ends`);
    expect(trace.slice(0, start).filter((line) => line.endsWith('starts'))).toHaveLength(start / 2);
  }
});
