import { loadSettings, log, logError } from '@blotter/config';
import { BlotterError, messageOf } from '@blotter/errors';
import type { INestApplicationContext, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { CoreModule, openCore, type Core } from './core.module';

// Nest's own log would print errors' messages, which may quote content.
export const NEST_OPTIONS = { logger: false, abortOnError: false } as const;

/** Runs an app as this process's only job. It drains at a signal, or when its supervisor is gone. */
export async function startApp(name: string, create: (core: Core) => Promise<INestApplicationContext>): Promise<void> {
  const stopRequested = new Promise((resolve) => {
    for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, resolve);
  });
  process.on('unhandledRejection', (error) => logError('A promise was rejected and nothing handled it', error));
  process.on('uncaughtException', (error) => {
    logError('An exception was not caught', error);
    process.exit(1);
  });

  let app: INestApplicationContext;
  try {
    app = await create(await openCore(loadSettings()));
  } catch (error) {
    // No task has been read yet, so the message is safe to print.
    console.error(`${name} cannot start: ${messageOf(error)}`);
    if (!(error instanceof BlotterError)) logError('The start failed', error);
    process.exit(1);
  }
  log.info({ app: name }, 'Ready');
  if (process.connected) process.send?.('ready');

  await stopRequested;
  await app.close();
  log.info({ app: name }, 'Stopped');
  process.exit(0);
}

class WorkersModule {}

export function runWorkers(name: string, modules: Type[]): Promise<void> {
  return startApp(name, (core) =>
    NestFactory.createApplicationContext(
      { module: WorkersModule, imports: [CoreModule.with(core), ...modules] },
      NEST_OPTIONS,
    ),
  );
}
