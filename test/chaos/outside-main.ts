// The process behind `startOutside`.
import { startReceiver } from '../support/receiver';
import { startRedisPair } from '../support/redis-pair';
import { startAgent } from './agent';

let receiver, agent, redis;

const calls = {
  async start(installation) {
    [receiver, agent, redis] = [await startReceiver(), await startAgent(), await startRedisPair(installation)];
    return { webhookUrl: receiver.url, agentUrl: agent.url, settings: redis.settings };
  },
  wipeRedis: () => redis.primary.flushall(),
  failRedisOver: () => redis.failOver(),
  posts: () => receiver.received.map(({ body }) => ({ id: body.id, state: body.status.state })),
  handedOn: () => agent.texts(),
};

process.on('message', async ({ id, name, argument }) => process.send({ id, result: await calls[name](argument) }));
process.on('disconnect', async () => {
  await redis?.close();
  process.exit();
});
