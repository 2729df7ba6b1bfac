// The official SDK's stock server on its PostgreSQL store. Its agent does no work: it returns the text it was sent.
import { TaskState } from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler } from '@a2a-js/sdk/server';
import { DatabaseTaskStore } from '@a2a-js/sdk/server/database';
import { jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';
import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';

const [port, connectionString] = process.argv.slice(2);
const card = {
  name: 'Peer',
  supportedInterfaces: [{ url: `http://127.0.0.1:${port}/a2a`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: {},
  skills: [],
};

const agent = {
  async execute({ taskId, contextId, userMessage }, bus) {
    const status = (state) => ({ state, timestamp: new Date().toISOString() });
    const artifact = { artifactId: 'result', parts: userMessage.parts };
    bus.publish(
      AgentEvent.task({
        id: taskId,
        contextId,
        status: status(TaskState.TASK_STATE_SUBMITTED),
        history: [userMessage],
        artifacts: [],
      }),
    );
    bus.publish(AgentEvent.statusUpdate({ taskId, contextId, status: status(TaskState.TASK_STATE_WORKING) }));
    bus.publish(AgentEvent.artifactUpdate({ taskId, contextId, artifact, lastChunk: true }));
    bus.publish(AgentEvent.statusUpdate({ taskId, contextId, status: status(TaskState.TASK_STATE_COMPLETED) }));
    bus.finished();
  },
  async cancelTask() {},
};

const store = new DatabaseTaskStore(
  new Kysely({ dialect: new PostgresDialect({ pool: new pg.Pool({ connectionString }) }) }),
);
express()
  .use(
    '/a2a',
    jsonRpcHandler({
      requestHandler: new DefaultRequestHandler(card, store, agent),
      userBuilder: UserBuilder.noAuthentication,
    }),
  )
  .listen(Number(port), '127.0.0.1', () => console.log('The peer is listening'));
