import { isId, Keyring } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { invalid } from '@blotter/errors';
import { decodeEvent, opening, readLog, type EventBody } from '@blotter/event-store';
import { evolve, taskNotFound, type Receipt, type Task } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import { ChainCheck, parseOrNothing, Tampering, type Head } from './chain-check';

/** With neither, now. */
export interface Moment {
  version?: number;
  at?: string;
}

export interface Replay {
  task: Task;
  /** Of the findings in its artifacts, by type. */
  counts: Record<string, number>;
  policy?: Receipt['policy'];
  detector?: string;
}

interface History {
  events: (EventBody & { hash: string })[];
  chain: { valid: boolean; fault?: string; checkpointed: boolean };
}

/** One stream's past. It only reads. An `organizationId` confines it to that organization's streams. */
@Injectable()
export class AuditTrail {
  constructor(
    private readonly db: Database,
    private readonly keyring: Keyring,
  ) {}

  /** A task's events, or with an organization's id its administrative acts. */
  async history(stream: string, organizationId?: string): Promise<History> {
    const head = await this.headOf(stream, organizationId);
    const rows = [];
    for await (const row of readLog(this.db.query, [stream])) if (row.version <= head[1]) rows.push(row);
    const waiting = await this.db.query('SELECT FROM changed_streams WHERE $1 = ANY (stream_ids) LIMIT 1', [stream]);

    let fault: string | undefined;
    try {
      const check = new ChainCheck(stream);
      for (const { body, hash } of rows) check.add(body, hash);
      check.end(head);
    } catch (error) {
      if (!(error instanceof Tampering)) throw error;
      fault = error.message;
    }
    const events = rows.flatMap(({ body, hash }) => {
      const event = parseOrNothing(body);
      return event ? { ...event, hash } : [];
    });
    return { events, chain: { valid: !fault, fault, checkpointed: waiting.length === 0 } };
  }

  /** The task as it stood. It has content only if that is asked for and is not purged. */
  async replay(
    id: string,
    { version, at }: Moment,
    options: { organizationId?: string; content: boolean },
  ): Promise<Replay> {
    const [, latest] = await this.headOf(id, options.organizationId);
    if (version !== undefined && version > latest)
      throw invalid(`version is past the task's latest, which is ${latest}.`);
    const stored = options.content ? await this.db.prisma.taskKey.findUnique({ where: { taskId: id } }) : undefined;
    const key = stored ? opening(id, () => this.keyring.master.unwrap(id, stored.wrapped)) : undefined;

    let task: Task | undefined;
    let facts: Pick<Replay, 'policy' | 'detector'> = {};
    const countsByArtifact: Replay['counts'][] = [];
    for await (const { body, payload } of readLog(this.db.query, [id], key ? 'sealed' : 'none')) {
      const event = opening(id, () => decodeEvent([body, payload], key));
      if (event.version === 1 && event.type !== 'task.submitted') throw taskNotFound();
      if (event.version > (version ?? latest) || (at !== undefined && event.at > at)) break;
      // It was purged while being read.
      if (key && 'digest' in event && !payload) return this.replay(id, { version, at }, { ...options, content: false });
      task = evolve(task, event);
      if (event.type === 'task.submitted' || event.type === 'message.received')
        facts = { ...facts, policy: event.data.policy };
      if (event.type === 'artifact.added' && !event.data.append) {
        countsByArtifact[event.data.number - 1] = event.data.counts ?? {};
        facts = { ...facts, detector: event.data.detector ?? facts.detector };
      }
    }
    if (!task) throw invalid('The task did not exist yet at that time.');
    const counts: Replay['counts'] = {};
    for (const [type, count] of countsByArtifact.slice(0, task.artifactCount).flatMap((each) => Object.entries(each)))
      counts[type] = (counts[type] ?? 0) + count;
    return { task, counts, ...facts };
  }

  private async headOf(stream: string, organizationId: string | undefined): Promise<Head> {
    const head = isId(stream)
      ? await this.db.prisma.streamHead.findUnique({ where: { id: stream, organizationId } })
      : undefined;
    if (!head) throw taskNotFound();
    return [stream, head.version, Buffer.from(head.hash).toString('hex')];
  }
}
