import { invalid } from '@blotter/errors';
import { validateSync } from 'class-validator';
import { resolve } from 'node:path';
import { PARSERS, Settings } from './settings';

const variableOf = (name: string): string => `BLOTTER_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;

/** Reads and checks the settings. One error lists all that is wrong, and quotes no value, since some are secrets. */
export function loadSettings(environment: NodeJS.ProcessEnv = process.env): Settings {
  const variables: NodeJS.ProcessEnv = {
    ...environment,
    BLOTTER_TASK_TTL_HOURS: environment.BLOTTER_TASK_TTL_HOURS || environment.SOLAR_A2A_TASK_TTL_HOURS,
  };
  const settings = new Settings();
  for (const [name, parse] of PARSERS) {
    const text = variables[variableOf(name)]?.trim();
    if (text) Object.assign(settings, { [name]: parse(text) });
  }

  const problems = [...fieldProblems(settings), ...jointProblems(settings)];
  if (problems.length > 0) throw invalid(`Invalid settings:\n${problems.map((line) => `  ${line}`).join('\n')}`);

  settings.dataDir = resolve(settings.dataDir);
  settings.publicUrl = (settings.publicUrl ?? `http://${reachable(settings.host)}:${settings.port}`).replace(
    /\/+$/,
    '',
  );
  return settings;
}

function fieldProblems(settings: Settings): string[] {
  return validateSync(settings, { stopAtFirstError: true }).flatMap(({ property, constraints = {} }) =>
    Object.values(constraints).map((message) =>
      message.replace(property, variableOf(property)).replace(' conforming to the specified constraints', ''),
    ),
  );
}

function* jointProblems(settings: Settings): Generator<string> {
  if (!settings.databaseUrl !== !settings.redisUrl) {
    yield 'BLOTTER_DATABASE_URL and BLOTTER_REDIS_URL come together: set both, or neither for private servers';
  }
  if (settings.databaseUrl && !settings.masterKey?.length) {
    yield 'BLOTTER_MASTER_KEY is required with BLOTTER_DATABASE_URL: make one with `openssl rand -base64 32`';
  }
  for (const name of ['publicUrl', 'redisUrl', 's3Url'] as const) {
    if (settings[name]?.includes('://') && !URL.canParse(settings[name]))
      yield `${variableOf(name)} is not a valid URL`;
  }
}

function reachable(host: string): string {
  if (host === '0.0.0.0' || host === '::') return 'localhost';
  return host.includes(':') ? `[${host}]` : host;
}
