import { setTimeout as sleep } from 'node:timers/promises';
import { api } from '../access/support';
import { freePort, Installation } from '../support/installation';
import { inParallel } from '../support/until';
import { check } from './check';
import { keepEvidence } from './evidence';
import { runTask } from './load';
import { startOutside } from './outside';

const LEASE_SECONDS = 2;
// So that each result still shows which message it is for.
const POLICY = { action: 'keep', entities: { EMAIL_ADDRESS: 'label' } };
const WORKERS = ['attachment-worker', 'pii-worker', 'agent-worker', 'webhook-worker', 'retention-worker'];
const FLEET = [['gateway'], ['gateway'], WORKERS, WORKERS, ['pii-worker', 'agent-worker']];

/** The same seed gives the same tasks and faults. Their timing is the machine's. */
function seeded(seed) {
  let state = seed * 7919 + 1;
  const next = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  for (let skip = 0; skip < 5; skip++) next();
  return next;
}

/**
 * Runs load and faults against a fleet, and gives what it then finds wrong. `settings` go to every app, and
 * `evidence` is a folder for what explains a problem.
 */
export async function chaos({
  tasks,
  faults,
  seed,
  settings = {},
  settleSeconds = 120,
  evidence = undefined,
  report = (_line) => undefined,
}) {
  const installation = await Installation.withServers({
    LEASE_SECONDS,
    SKILLS: 'test/support/skills.mjs',
    EGRESS_ALLOW: '127.0.0.1',
    MAX_WAIT_SECONDS: 1,
  });
  const outside = await startOutside(installation);
  try {
    const fleet = [];
    for (const apps of FLEET) {
      const own = { ...outside.settings, ...settings, PORT: await freePort() };
      const start = () => installation.start(apps, own);
      fleet.push({ start, process: await start() });
    }
    const gateways = fleet.slice(0, 2).map(({ process }) => process.client);
    const [{ environments }] = (await api(gateways[0], 'GET', '/api/workspaces')).workspaces;
    const environment = { policy: POLICY, delegate: { url: outside.agentUrl } };
    await api(gateways[0], 'PATCH', `/api/environments/${environments[0].id}`, environment);

    // The load keeps pace with the faults, so that every fault meets some.
    let [done, allowed] = [0, 0];
    const records = inParallel(tasks, 48, async (index) => {
      while (index >= allowed) await sleep(20);
      return runTask(index, seeded(seed + index), gateways, outside.webhookUrl).finally(() => done++);
    });
    const random = seeded(seed);
    const kinds = Object.keys(FAULTS);
    const healing = new Map();
    for (let dealt = 0; dealt < faults; dealt++) {
      const kind = kinds[dealt % kinds.length];
      const member = fleet[Math.floor(random() * fleet.length)];
      await Promise.all(
        kind === 'restart PostgreSQL' ? healing.values() : [healing.get(member), healing.get('postgres')],
      );
      const due = ((dealt + 1) * tasks) / (faults + 1);
      allowed = due + 100;
      while (done < due) await sleep(5);
      report(`${new Date().toISOString()} ${done} tasks, fault ${dealt + 1}: ${kind}`);
      healing.set(kind === 'restart PostgreSQL' ? 'postgres' : member, FAULTS[kind]({ installation, member, outside }));
    }
    allowed = tasks;
    await Promise.all(healing.values());
    await Promise.all((await records).map(({ finishLater }) => finishLater?.()));
    const result = await check(installation, gateways[0], await records, outside, settleSeconds);
    if (evidence && result.problems.length > 0) await keepEvidence(evidence, installation, result.problems);
    return result;
  } finally {
    await installation.remove();
    await outside.close();
  }
}

const FAULTS = {
  async 'kill an app'({ member }) {
    await member.process.kill();
    member.process = await member.start();
  },
  async 'freeze an app past its lease'({ member: { process } }) {
    process.signal('SIGSTOP');
    await sleep(LEASE_SECONDS * 2000);
    process.signal('SIGCONT');
  },
  'wipe Redis': ({ outside }) => outside.call('wipeRedis'),
  async 'restart PostgreSQL'({ installation }) {
    // An immediate shutdown, which the next start must recover from.
    process.kill(installation.postgresPid, 'SIGQUIT');
    do await sleep(300);
    while (!(await installation.sql('SELECT').catch(() => false)));
  },
  'fail Redis over': ({ outside }) => outside.call('failRedisOver'),
};
