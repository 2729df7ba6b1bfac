// npm run chaos [-- --tasks N --faults N --seed N]
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chaos } from './chaos';
import { summarize } from './evidence';

const option = (value) => ({ type: 'string', default: String(value) });
const { values } = parseArgs({ options: { tasks: option(20_000), faults: option(100), seed: option(1) } });
const evidence = join(tmpdir(), `blotter-chaos-${process.pid}`);

void chaos({
  tasks: Number(values.tasks),
  faults: Number(values.faults),
  seed: Number(values.seed),
  evidence,
  report: console.log,
}).then(({ problems, figures }) => {
  console.table([figures]);
  console.log(
    problems.length > 0
      ? `${problems.length} problems:\n${summarize(problems)}\nTheir events and the logs are in ${evidence}.`
      : 'Nothing was lost, stuck or doubled.',
  );
  process.exitCode = problems.length > 0 ? 1 : 0;
});
