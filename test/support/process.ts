import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { until } from './until';

/** A child in a process group of its own, with all that it prints. */
export class Process {
  stdout = '';
  stderr = '';
  child;
  exited;

  constructor(command, args, options) {
    this.child = spawn(command, args, { ...options, detached: true });
    this.child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.child.stdin.on('error', () => undefined);
    this.exited = once(this.child, 'close').then(([code]) => code);
  }

  get output() {
    return this.stdout + this.stderr;
  }

  get running() {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  /** The processes of the apps that it has started, oldest first. */
  get apps() {
    return [...this.stderr.matchAll(/"pid":(\d+),"app":"([^"]+)","msg":"Ready"/g)].map(([, pid, name]) => ({
      pid: Number(pid),
      name,
    }));
  }

  async printed(pattern, timeoutMs = 120_000) {
    await until(() => pattern.test(this.output) || !this.running, timeoutMs);
    if (!pattern.test(this.output)) await this.exited;
    if (!pattern.test(this.output)) throw new Error(`It ended without printing ${pattern}:\n${this.output}`);
    return this;
  }

  /** Signals the whole group, as a terminal does. */
  signal(name) {
    try {
      process.kill(-this.child.pid, name);
    } catch {
      // Nothing of it is left.
    }
  }

  stop(signal = 'SIGINT') {
    this.signal(signal);
    this.signal('SIGCONT');
    return this.exited;
  }

  kill() {
    return this.stop('SIGKILL');
  }
}
