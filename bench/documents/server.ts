// Large files through a real server: fetched, redacted in the sandbox, and stored with their tokens. It needs Linux.
import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { NO_WAIT } from '../../test/support/client';
import { startFileServer } from '../../test/support/file-server';
import { API_KEY, Installation } from '../../test/support/installation';
import { until } from '../../test/support/until';
import { connect, cpuMs, drive, round, sentence, timed, v1Send, withDescendants } from '../server/load';

const LATENCY_SECONDS = 15;
const PROBE_EVERY_MS = 250;

const peakMb = (pid) => Math.round(parseInt(readFileSync(`/proc/${pid}/status`, 'utf8').split('VmHWM:')[1]) / 1024);

export class Server {
  static async use(work: (server: Server) => Promise<void>) {
    const installation = new Installation({ EGRESS_ALLOW: '127.0.0.1' });
    const files = await startFileServer(installation.folder);
    try {
      await work(new Server(await installation.start([], { NODE_EXTRA_CA_CERTS: files.certificate }), files));
    } finally {
      files.close();
      await installation.remove();
    }
  }

  private readonly worker;
  private readonly connection;

  private constructor(
    readonly blotter,
    private readonly files,
  ) {
    this.worker = blotter.apps.find(({ name }) => name.includes('pii')).pid;
    this.connection = connect(blotter.url, API_KEY, 1);
  }

  /** Redacts a file in a new sandbox. Meanwhile it sends a few short texts a second, and notes the slowest. */
  async redact(path: string) {
    const id = await this.send(path);
    let task;
    let slowestText = 0;
    const seconds = await timed(async () => {
      while (/^(?:submitted|working)$/.test((task = await this.blotter.client.get(id, 0)).status.state)) {
        slowestText = Math.max(slowestText, await timed(this.sendText));
        await sleep(PROBE_EVERY_MS);
      }
    });
    if (task.status.state !== 'completed') throw new Error(task.status.message.parts[0].text);
    const sandbox = this.sandbox();
    const figures = {
      found: Object.values(task.artifacts[0].parts[1].data.counts).reduce((sum, count) => sum + count, 0),
      seconds,
      cpuSeconds: round(cpuMs([sandbox]) / 1000),
      peakMB: peakMb(sandbox),
      workerPeakMB: peakMb(this.worker),
      slowestTextMs: round(slowestText * 1000),
    };
    process.kill(sandbox, 'SIGKILL');
    await until(() => !this.sandbox());
    return { task, figures };
  }

  /** Of short texts, sent one after another. */
  textLatency() {
    return drive(1, LATENCY_SECONDS, this.sendText);
  }

  /** The same from the moment that a file is sent. Then the time from a cancel until the file's process is gone. */
  async latencyBeside(path: string) {
    const id = await this.send(path);
    const latency = await this.textLatency();
    const sandbox = await until(() => this.sandbox());
    const seconds = await timed(async () => {
      await this.blotter.client.cancel(id);
      await until(() => !existsSync(`/proc/${sandbox}`));
    });
    return { ...latency, cancelMs: round(seconds * 1000) };
  }

  private async send(path: string): Promise<string> {
    const name = basename(path);
    const part = this.files.serve(`/${name}`, readFileSync(path), { name });
    return (await this.blotter.client.send(part, NO_WAIT)).id;
  }

  private readonly sendText = () => this.connection.call('SendMessage', v1Send(`/redact ${sentence()}`));

  private sandbox(): number | undefined {
    return withDescendants(this.worker)[1];
  }
}
