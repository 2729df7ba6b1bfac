// How long one organization's task takes while another has a backlog.
import { API_KEY, Installation } from '../../test/support/installation';
import { inParallel } from '../../test/support/until';
import { connect, round, sentence, v1Send } from './load';

const BACKLOG = 20_000;

export async function run() {
  const installation = await Installation.withServers();
  try {
    const { url } = await installation.start(['gateway']);
    const busy = connect(url, API_KEY, 64);
    const quiet = connect(url, (await installation.json('org', 'create', 'Quiet')).apiKey, 1);
    await inParallel(BACKLOG, 64, () =>
      busy.call('SendMessage', v1Send(`/redact ${sentence()}`, { returnImmediately: true })),
    );
    await installation.start(['pii-worker', 'retention-worker']);

    const rows = [];
    const queued = async () =>
      (await busy.call('ListTasks', { status: 'TASK_STATE_SUBMITTED', pageSize: 1 })).totalSize;
    for (let backlog; (backlog = await queued()) > 0;) {
      const start = performance.now();
      await quiet.call('SendMessage', v1Send(`/redact ${sentence()}`));
      rows.push({ backlog, ms: round(performance.now() - start) });
    }
    const sorted = rows.map(({ ms }) => ms).sort((a, b) => a - b);
    console.table([
      {
        'queued at the first send': rows[0].backlog,
        sends: rows.length,
        firstMs: rows[0].ms,
        medianMs: sorted[sorted.length >> 1],
        worstMs: sorted.at(-1),
      },
    ]);
    await Promise.all([busy.close(), quiet.close()]);
  } finally {
    await installation.remove();
  }
}
