import { isDeepStrictEqual } from 'node:util';
import { inParallel, until } from '../support/until';

const OWED = `SELECT id, 'step' AS owed FROM stream_heads WHERE state IN ('submitted', 'working') OR run_step IS NOT NULL
  UNION ALL SELECT task_id, 'webhook' FROM webhook_cursors WHERE due_at IS NOT NULL`;

const labelOf = ({ parts: [part] }) => /m\d+x\d+/.exec(part.text ?? part.file.name)?.[0];

/** Compares what the fleet holds with what clients were told. */
export async function check(installation, client, records, outside, settleSeconds) {
  await until(async () => (await installation.sql(OWED)).length === 0, settleSeconds * 1000).catch(() => undefined);
  const unsettled = (await installation.sql(OWED)).map(({ id, owed }) => `${id}: was still owed a ${owed}`);

  const readAll = () =>
    inParallel(records.length, 16, (index) => client.get(records[index].id ?? 'none').catch(() => undefined));
  const tasks = await readAll();
  const notified = new Map();
  for (const { id, state } of await outside.call('posts')) notified.set(id, [...(notified.get(id) ?? []), state]);
  const problems = records.flatMap((record, index) =>
    [...record.surprises, ...problemsOf(record, tasks[index], notified)].map((problem) => `${record.id}: ${problem}`),
  );
  problems.push(...unsettled);

  const [{ count }] = await installation.sql('SELECT count(*)::int FROM stream_heads WHERE state IS NOT NULL');
  if (count !== records.length) problems.push(`${records.length} tasks were sent, and ${count} exist`);
  const handedOn = await outside.call('handedOn');
  if (new Set(handedOn).size < handedOn.length) problems.push('a message was delegated twice');
  if (handedOn.some((text) => text.includes('@'))) problems.push('a raw value was delegated');
  // A canceled delegation is still owed the step that calls it off.
  const afterTheEnd = await installation.sql(
    `SELECT stream_id FROM task_events e JOIN stream_heads h ON h.id = stream_id
     WHERE e.version < h.version AND body::json->>'type' IN ('task.completed', 'task.canceled', 'task.failed', 'task.rejected')
       AND EXISTS (SELECT FROM task_events later WHERE later.stream_id = e.stream_id AND later.version > e.version
         AND later.body::json->>'type' !~ '^(attempt|cleanup)[.]')`,
  );
  for (const { stream_id } of afterTheEnd) problems.push(`${stream_id}: changed after its end`);
  const verified = await installation.cli(['audit', 'verify']);
  if (verified.code !== 0) problems.push(verified.stderr);

  const heads = () =>
    installation.sql(
      'SELECT id, version, hash, state, state_at, context_key, expires_at, run_step, fetch_step FROM stream_heads ORDER BY id',
    );
  const live = [await heads(), withoutLinks(tasks)];
  await installation.sql('TRUNCATE task_views');
  await installation.cli(['projections', 'rebuild']);
  if (!isDeepStrictEqual([await heads(), withoutLinks(await readAll())], live))
    problems.push('the rebuilt read models differ from the live ones');

  const [{ lost }] = await installation.sql(
    `SELECT count(*)::int AS lost FROM task_events WHERE body::json->>'type' = 'attempt.expired'`,
  );
  const messages = records.reduce((sum, { acknowledged }) => sum + acknowledged.length, 0);
  return {
    problems,
    figures: {
      tasks: count,
      messages,
      canceled: records.filter(({ canceled }) => canceled).length,
      reviews: records.filter(({ isReviewed }) => isReviewed).length,
      slowReviews: records.filter(({ finishLater }) => finishLater).length,
      delegated: handedOn.length,
      lostAttempts: lost,
    },
  };
}

function* problemsOf({ acknowledged, decisions, canceled, isReviewed, hasWebhook }, task, notified) {
  if (!task) return yield 'lost';
  const { state } = task.status;
  if (state === 'submitted' || state === 'working') return yield 'stuck';
  if (isReviewed && decisions.length !== 1) yield `acknowledged ${decisions.length} decisions`;
  const isRejected = decisions[0] === 'reject';
  if (state !== (canceled ? 'canceled' : isRejected ? 'rejected' : 'completed')) yield `is ${state}`;
  const received = task.history.filter(({ role }) => role === 'user').map(({ messageId }) => messageId);
  if (!isDeepStrictEqual(received, acknowledged)) yield `holds ${received} and acknowledged ${acknowledged}`;
  const results = task.artifacts.map(labelOf);
  const owed = isReviewed ? received.slice(0, isRejected ? 0 : 1) : received;
  if (!isDeepStrictEqual(results, canceled ? owed.slice(0, results.length) : owed))
    yield `has results for ${results} and not ${owed}`;
  const told = notified.get(task.id) ?? [];
  if (hasWebhook && told.at(-1) !== state) yield `its webhook was not told the end last, but [${told}]`;
}

// Links are minted anew at each read.
const withoutLinks = (tasks) =>
  tasks.map((task) => JSON.stringify(task, (key, value) => (key === 'uri' ? undefined : value)));
