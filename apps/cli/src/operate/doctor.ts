import { checkStore, openStore } from '@blotter/blobs';
import { pendingMigrations } from '@blotter/db';
import { messageOf } from '@blotter/errors';
import { SkillCatalog } from '@blotter/skills';
import { RedisLink } from '@blotter/work';
import { existsSync, statfsSync } from 'node:fs';
import { withInstallation, type Installation } from '../installation';

const MIN_FREE_BYTES = 2 ** 30;

/** Gives what is wrong and its cure, or nothing. */
type Check = (installation: Installation) => Promise<string | undefined | false>;

const CHECKS: Record<string, Check> = {
  async migrations({ db }) {
    const pending = await pendingMigrations(db.pool);
    return pending.length > 0 && `${pending.length} are not applied. Run \`blotter migrate\`.`;
  },

  'database writes': ({ db }) =>
    db.checkWritable().then(
      () => undefined,
      ({ cause, message }: Error) =>
        `${messageOf(cause ?? message)}. Point BLOTTER_DATABASE_URL at the primary, with a role that may write.`,
    ),

  async durability({ db }) {
    const off = await db.query<{ name: string }>(
      `SELECT name FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit') AND setting = 'off'`,
    );
    return (
      off.length > 0 &&
      `PostgreSQL has ${off.map(({ name }) => name).join(' and ')} off, so a crash can lose accepted tasks.`
    );
  },

  async 'append-only log'({ db }) {
    const triggers = await db.query(
      `SELECT FROM pg_trigger WHERE tgname = 'append_only' AND pg_table_is_visible(tgrelid) AND tgenabled IN ('O', 'A')`,
    );
    return (
      triggers.length < 2 &&
      'The trigger on task_events or checkpoints is off or gone. Put it back, and run `blotter audit verify`.'
    );
  },

  async redis({ settings, db, keyring }) {
    const link = await RedisLink.open(settings, db, keyring);
    try {
      await link.check();
      const policy = /maxmemory_policy:(\S+)/.exec(await link.client.info('memory'))?.[1];
      return (
        policy !== 'noeviction' &&
        `Its maxmemory-policy is ${policy}, so it may drop jobs and delay tasks. Set noeviction.`
      );
    } finally {
      await link.onApplicationShutdown();
    }
  },

  'file store': async ({ settings, db, keyring }) => void (await checkStore(await openStore(settings, db, keyring))),

  'disk space'({ settings: { dataDir } }) {
    const disk = existsSync(dataDir) ? statfsSync(dataDir) : undefined;
    return Promise.resolve(disk && disk.bavail * disk.bsize < MIN_FREE_BYTES && `${dataDir} has less than 1 GB free.`);
  },

  skills: async ({ settings }) => void (await SkillCatalog.load(settings.skills)),

  async workers({ db }) {
    const waiting = await db.query<{ queue: string; count: number }>(
      `SELECT step->>'queue' AS queue, count(*)::int FROM stream_heads, LATERAL (VALUES (run_step), (fetch_step)) steps(step)
       WHERE least(run_due_at, fetch_due_at) IS NOT NULL AND step->>'claimed' = 'false' AND state_at < now() - interval '1 minute' GROUP BY 1`,
    );
    const queues = waiting.map(({ queue, count }) => `${count} on ${queue}`).join(', ');
    return (
      waiting.length > 0 && `Tasks have waited over a minute: ${queues}. Start or add the workers of those queues.`
    );
  },

  async retention({ db }) {
    const overdue = await db.query(
      `SELECT FROM stream_heads WHERE least(run_due_at, fetch_due_at) < now() - interval '2 minutes'
       UNION ALL SELECT FROM stream_heads WHERE expires_at < now() - interval '1 minute' LIMIT 1`,
    );
    return overdue.length > 0 && 'Recovery or purging is overdue. Start retention-worker.';
  },
};

export function doctor(): Promise<void> {
  return withInstallation(
    async (installation) => {
      console.log('ok       settings, database and master key');
      for (const [name, check] of Object.entries(CHECKS)) {
        const problem = await check(installation).catch(messageOf);
        console.log(problem ? `PROBLEM  ${name}: ${problem}` : `ok       ${name}`);
        if (problem) process.exitCode = 1;
      }
    },
    { readOnly: true },
  );
}
