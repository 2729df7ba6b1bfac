import { Artifact, TaskStatus } from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';
import { once } from 'node:events';
import { randomUUID } from 'node:crypto';
import { freePort } from '../support/installation';

/**
 * The official SDK's stock server, which records every request. Its agent echoes what it is sent, asks first if the
 * text says "ask", and works until it is let go if the text says "wait".
 */
export async function startStockAgent() {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const agent = { url, requests: [], files: [], waiting: [], close: () => server.close().closeAllConnections() };
  const contexts = new Map();
  const update = (bus, taskId, state, text?) => {
    const message = text && { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] };
    const status = TaskStatus.fromJSON({ state: `TASK_STATE_${state}`, message, timestamp: new Date().toISOString() });
    bus.publish(AgentEvent.statusUpdate({ taskId, contextId: contexts.get(taskId), status }));
  };

  const executor = {
    async execute({ taskId, contextId, userMessage, task }, bus) {
      contexts.set(taskId, contextId);
      const { parts } = userMessage;
      agent.files.push(
        ...parts.flatMap(({ content }) => (content.$case === 'raw' ? Buffer.from(content.value).toString() : [])),
      );
      const text = String(parts[0].content.value);
      bus.publish(
        AgentEvent.task(
          task ?? {
            id: taskId,
            contextId,
            status: TaskStatus.fromJSON({ state: 'TASK_STATE_SUBMITTED' }),
            history: [],
            artifacts: [],
          },
        ),
      );
      if (text.startsWith('ask')) return update(bus, taskId, 'INPUT_REQUIRED', `Who else, besides ${text.slice(4)}?`);
      update(bus, taskId, 'WORKING', 'Thinking');
      if (text.startsWith('wait')) await new Promise((resolve) => agent.waiting.push(resolve));
      bus.publish(
        AgentEvent.artifactUpdate({
          taskId,
          contextId,
          artifact: { ...Artifact.fromJSON({ artifactId: 'echo', name: 'echo' }), parts },
        }),
      );
      update(bus, taskId, 'COMPLETED');
    },
    async cancelTask(taskId, bus) {
      update(bus, taskId, 'CANCELED');
    },
  };

  const card = {
    name: 'Stock',
    supportedInterfaces: [{ url: `${url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: {},
    skills: [],
  };
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
  const server = express()
    .use(express.json({ limit: '10mb' }), ({ headers, body }, _response, next) =>
      next(void agent.requests.push({ headers, body })),
    )
    .use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }))
    .use('/rpc', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))
    .listen(port, '127.0.0.1');
  await once(server, 'listening');
  return agent;
}
