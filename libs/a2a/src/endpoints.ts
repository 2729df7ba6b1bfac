import type { Settings } from '@blotter/config';
import type { Dialect, MetadataKey } from './dialect';

/** All that differs between the two endpoints. The code behind them is the same. */
export interface Endpoint {
  path: string;
  metadataKey: MetadataKey;
  versions: readonly Dialect['version'][];
  /** Whether a 0.3 send of text waits when it does not say. */
  waitsForText: boolean;
  requiresEnvironment: boolean;
  /** Whether a message to a completed task reopens it. */
  reopens: boolean;
  takesInlineFiles: boolean;
  listsByWorkspace: boolean;
  maxBodyBytes: number;
  maxTextChars: number;
}

export type Endpoints = Record<'standard' | 'handoff', Endpoint>;

const VERSIONS = { both: ['1.0', '0.3'], v1_only: ['1.0'], v03_only: ['0.3'] } as const;

export function endpointsOf(settings: Settings): Endpoints {
  return {
    standard: {
      path: '/a2a',
      metadataKey: 'blotter',
      versions: VERSIONS[settings.protocolMode],
      waitsForText: true,
      requiresEnvironment: false,
      reopens: false,
      takesInlineFiles: true,
      listsByWorkspace: false,
      maxBodyBytes: settings.maxBodyBytes,
      maxTextChars: settings.maxTextChars,
    },
    handoff: {
      path: '/rest/a2a',
      metadataKey: 'gradial',
      versions: ['0.3'],
      waitsForText: false,
      requiresEnvironment: true,
      reopens: true,
      takesInlineFiles: false,
      listsByWorkspace: true,
      maxBodyBytes: settings.maxHandoffBodyBytes,
      maxTextChars: settings.maxHandoffTextChars,
    },
  };
}
