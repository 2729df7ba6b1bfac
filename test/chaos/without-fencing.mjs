// Preloaded into every app, to show that the chaos check notices. The product has no such switch.
import { createRequire } from 'node:module';

const rules = createRequire(import.meta.url)('../../dist/libs/tasks/src/decide.js');
const { decide } = rules;

// Any attempt that reports is taken for the current one.
rules.decide = (task, command) =>
  decide(
    command.type === 'report' ? { ...task, state: 'working', steps: { run: { ticket: command.ticket } } } : task,
    command,
  );
