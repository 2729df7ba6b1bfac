import { Settings } from '@blotter/config';
import { Database } from '@blotter/db';
import { Heads } from '@blotter/event-store';
import { QUEUES, STATES } from '@blotter/tasks';
import { Queues } from '@blotter/work';
import {
  Injectable,
  type OnApplicationBootstrap,
  type OnApplicationShutdown,
  type OnModuleDestroy,
} from '@nestjs/common';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { collectDefaultMetrics, Gauge, register } from 'prom-client';

export interface ProbeReply {
  status: number;
  type: string;
  body: string;
}

const json = (status: number, text: string): ProbeReply => ({
  status,
  type: 'application/json',
  body: JSON.stringify({ status: text }),
});

/** Health, readiness and metrics. With `OPS_PORT` they are served there, with no credential. */
@Injectable()
export class Probes implements OnApplicationBootstrap, OnModuleDestroy, OnApplicationShutdown {
  private readonly waiting = gauge('queue_waiting_jobs', 'Jobs that wait for a worker', 'queue');
  private readonly active = gauge('queue_active_jobs', 'Jobs that a worker is on', 'queue');
  private readonly age = gauge('queue_age_seconds', 'How long the next job has waited', 'queue');
  private readonly tasks = gauge('tasks', 'Tasks that are not purged', 'state');
  private readonly up = gauge('dependency_up', 'Whether a server answers', 'dependency');
  private server?: Server;
  private draining = false;

  constructor(
    private readonly settings: Settings,
    private readonly db: Database,
    private readonly heads: Heads,
    private readonly queues: Queues,
  ) {
    collectDefaultMetrics({ eventLoopMonitoringPrecision: 100 });
  }

  health(): ProbeReply {
    return json(200, 'alive');
  }

  /** Tasks are accepted without Redis, so only the database counts. */
  readiness(): Promise<ProbeReply> | ProbeReply {
    if (this.draining) return json(503, 'draining');
    return this.db.checkWritable().then(
      () => json(200, 'ready'),
      () => json(503, 'the database is unavailable or read-only'),
    );
  }

  async metrics(): Promise<ProbeReply> {
    const [redis, postgres] = await Promise.allSettled([this.measureQueues(), this.measureTasks()]);
    for (const [dependency, { status }] of Object.entries({ redis, postgres }))
      this.up.set({ dependency }, Number(status === 'fulfilled'));
    return { status: 200, type: register.contentType, body: await register.metrics() };
  }

  async onApplicationBootstrap(): Promise<void> {
    if (!this.settings.opsPort) return;
    this.server = createServer((request, response) => {
      void Promise.resolve(this.route(request.url)).then(({ status, type, body }) =>
        response.writeHead(status, { 'content-type': type }).end(body),
      );
    });
    await once(this.server.listen(this.settings.opsPort, this.settings.host), 'listening');
  }

  onModuleDestroy(): void {
    this.draining = true;
  }

  onApplicationShutdown(): void {
    this.server?.close().closeAllConnections();
  }

  private route(url = ''): ProbeReply | Promise<ProbeReply> {
    switch (url.split('?')[0]) {
      case '/healthz':
        return this.health();
      case '/readyz':
        return this.readiness();
      case '/metrics':
        return this.metrics();
      default:
        return json(404, 'not found');
    }
  }

  private async measureQueues(): Promise<void> {
    for (const queue of QUEUES) {
      const { waiting, active, ageSeconds } = await this.queues.measure(queue);
      this.waiting.set({ queue }, waiting);
      this.active.set({ queue }, active);
      this.age.set({ queue }, ageSeconds);
    }
  }

  private async measureTasks(): Promise<void> {
    const counts = await this.heads.countByState();
    for (const state of STATES) this.tasks.set({ state }, counts[state] ?? 0);
  }
}

const gauge = (name: string, help: string, label: string) =>
  new Gauge({ name: `blotter_${name}`, help, labelNames: [label] });
