import { isId } from '@blotter/crypto';
import { Engine } from '@blotter/engine';
import { invalid, messageOf } from '@blotter/errors';
import { EventStore } from '@blotter/event-store';
import { CoreModule, NEST_OPTIONS, openCore } from '@blotter/runtime';
import { isFinal, STATES } from '@blotter/tasks';
import { NestFactory } from '@nestjs/core';
import { Tools } from '../admin/run';
import { CLI_ACTOR, withInstallation, type Installation } from '../installation';

export interface Selection {
  org?: string;
  skill?: string;
}

/** Cancels the tasks that are named, or else the open ones of an organization, of a skill, or of both. */
export async function cancelTasks(named: string[], { org, skill }: Selection): Promise<void> {
  if (named.length > 0 === Boolean(org ?? skill))
    throw invalid('Give either the ids of tasks, or --org, --skill or both.');
  await withInstallation(async (installation) => {
    const ids = named.length > 0 ? named : await openTasks(installation, org);
    const core = CoreModule.with(await openCore(installation.settings));
    const app = await NestFactory.createApplicationContext(core, NEST_OPTIONS);
    let count = 0;
    for (const id of ids) {
      try {
        const stored = isId(id) ? await app.get(EventStore).load(id) : undefined;
        if (!stored) throw invalid('There is no such task.');
        const { state, turns } = stored.task;
        if (named.length === 0 && (isFinal(state) || (skill && turns[0]?.route?.skill !== skill))) continue;
        await app.get(Engine).execute(stored, CLI_ACTOR, { type: 'cancel' });
        count++;
      } catch (error) {
        console.error(`blotter: ${id}: ${messageOf(error)}`);
        process.exitCode = 1;
      }
    }
    await app.close();
    console.log(`Canceled ${count} ${count === 1 ? 'task' : 'tasks'}.`);
  });
}

async function openTasks(installation: Installation, org?: string): Promise<string[]> {
  const organizationId = org && (await new Tools(installation, { org }).admin()).organizationId;
  const rows = await installation.db.query<{ id: string }>(
    'SELECT id FROM stream_heads WHERE state = ANY ($1) AND ($2::uuid IS NULL OR organization_id = $2)',
    [STATES.filter((state) => !isFinal(state)), organizationId],
  );
  return rows.map(({ id }) => id);
}
