import type { Policy } from '@blotter/policy';

export type Mode = 'detect' | 'redact';

export interface ScanOptions {
  out?: string;
  policy?: string;
  preset?: string;
  jobs?: number;
  password?: string;
  encoding?: string;
  keepNames?: boolean;
  keyFile?: string;
  tokens?: string;
  report?: string;
}

/** What every process of one run works from. */
export interface Run {
  mode: Mode;
  policy: Policy;
  key: Uint8Array;
  options: ScanOptions;
}
