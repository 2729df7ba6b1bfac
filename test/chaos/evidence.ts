import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const TASK_ID = /^[0-9a-f-]{36}(?=: )/;

/** How often each kind of problem came up, with ids, labels and numbers taken out. */
export function summarize(problems) {
  const counts = new Map();
  for (const problem of problems) {
    const kind = problem.replace(TASK_ID, 'a task').replace(/m\d+x\d+/g, 'a message');
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  return [...counts].map(([kind, count]) => `${count} × ${kind}`).join('\n');
}

/** Keeps the apps' logs, and the events and webhook cursors of each task with a problem. */
export async function keepEvidence(folder, installation, problems) {
  const lines = [];
  for (const problem of problems) {
    lines.push(problem);
    const [taskId] = TASK_ID.exec(problem) ?? [];
    if (!taskId) continue;
    for (const { version, at, type } of await installation.events(taskId)) lines.push(`  ${version} ${at} ${type}`);
    for (const cursor of await installation.sql('SELECT * FROM webhook_cursors WHERE task_id = $1', [taskId]))
      lines.push(`  ${JSON.stringify(cursor)}`);
  }
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'problems.txt'), lines.join('\n'));
  writeFileSync(join(folder, 'apps.log'), installation.logs);
}
