import type { Redactor, RedactorSetup } from './redactor';

export interface SandboxCall {
  /** Starts a new redactor. Without it the call goes to the last one. */
  setup?: RedactorSetup;
  method: keyof Redactor | 'identifyFile';
  input: unknown;
}

export type SandboxReply =
  | { kind: 'progress'; done: number; total: number }
  | { kind: 'result'; value: unknown }
  | { kind: 'fault'; code: string; message: string };

/** The child writes to this descriptor just before it ends itself for using too much memory. */
export const ALARM_FD = 4;
