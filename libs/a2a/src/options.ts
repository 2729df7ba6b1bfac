import { invalid } from '@blotter/errors';
import { isDeepStrictEqual } from 'node:util';
import type { SendRequest } from './dialect';
import type { Endpoint } from './endpoints';
import { Optional, OptionalId, read } from './read';

export class SendOptions {
  @OptionalId() workspaceId?: string;
  @OptionalId() environmentId?: string;
  @OptionalId() title?: string;
  @OptionalId() skill?: string;
  @Optional() policy?: unknown;
}

const NAMES = ['workspaceId', 'environmentId', 'title', 'skill', 'policy'] as const;

/** Blotter's options, from the metadata of the params and of the message. */
export function readOptions({ metadata, message }: SendRequest, { metadataKey }: Endpoint): SendOptions {
  const options: Record<string, unknown> = {};
  for (const [place, holder] of [
    ['metadata', metadata],
    ['message.metadata', message.metadata],
  ] as const) {
    for (const key of new Set(['blotter', metadataKey])) {
      const given = holder?.[key];
      if (given == null) continue;
      const path = `${place}.${key}`;
      const checked = read(SendOptions, given, path);
      // A misspelt "policy" must not fall back to the default in silence.
      const unknown =
        key === 'blotter' && Object.keys(given).find((name) => !(NAMES as readonly string[]).includes(name));
      if (unknown) throw invalid(`${path}.${unknown.slice(0, 40)} is unknown. Use ${NAMES.join(', ')}.`);
      for (const name of NAMES) {
        if (checked[name] === undefined) continue;
        if (name in options && !isDeepStrictEqual(options[name], checked[name])) {
          throw invalid(
            `${path}.${name} conflicts with the ${name} given elsewhere in the request's metadata. Give it once.`,
          );
        }
        options[name] = checked[name];
      }
    }
  }
  return options;
}
