// npm run chaos [-- --tasks N --faults N --seed N]
import { parseArgs } from 'node:util';
import { chaos } from './chaos';

const option = (value) => ({ type: 'string', default: String(value) });
const { values } = parseArgs({ options: { tasks: option(20_000), faults: option(100), seed: option(1) } });

void chaos({
  tasks: Number(values.tasks),
  faults: Number(values.faults),
  seed: Number(values.seed),
  report: console.log,
}).then(({ problems, figures }) => {
  console.table([figures]);
  console.log(
    problems.length > 0
      ? `${problems.length} problems:\n${problems.slice(0, 30).join('\n')}`
      : 'Nothing was lost, stuck or doubled.',
  );
  process.exitCode = problems.length > 0 ? 1 : 0;
});
