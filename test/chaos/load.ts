import { setTimeout as sleep } from 'node:timers/promises';
import { inlineFile, sendParams } from '../support/client';

// So that each result still shows which message it is for.
const metadata = { blotter: { policy: { action: 'keep', entities: { EMAIL_ADDRESS: 'label' } } } };

/** Calls until some gateway gives an answer that is not "try again", as a careful client does. */
async function persist(gateways, random, method, params) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(100)) {
    const body = { jsonrpc: '2.0', id: 1, method, params };
    const reply = await gateways[Math.floor(random() * 2)]
      .http('/a2a', { body, signal: AbortSignal.timeout(2500) })
      .catch(() => undefined);
    if (reply && reply.status !== 503) return reply.body;
  }
  return { error: { code: 'no answer' } };
}

/** One task's life as a client sees it: what was acknowledged, and any answer that should never come. */
export async function runTask(index, random, gateways, webhookUrl) {
  const [kind, hasWebhook, followUps, cancels] = [random(), random() < 0.05, Math.floor(random() * 3), random() < 0.15];
  const record = { id: undefined, acknowledged: [], canceled: false, hasWebhook, surprises: [] };

  async function send(label, allowed, options) {
    const parts =
      kind < 0.02
        ? inlineFile(`${label}.txt`, 'ana@example.com')
        : kind < 0.3
          ? `/slow ${index % 200} ${label}`
          : `/redact ${label} ana@example.com`;
    const params = sendParams(parts, { messageId: label, metadata, ...options });
    const replies = await Promise.all(
      (random() < 0.1 ? [1, 2] : [1]).map(() => persist(gateways, random, 'message/send', params)),
    );
    for (const { result, error } of replies) {
      if (error && error.code !== allowed) record.surprises.push(`${label} got the error ${error.code}`);
      if (result && (record.id ??= result.id) !== result.id) record.surprises.push(`${label} made two tasks`);
    }
    if (replies.some(({ result }) => result)) record.acknowledged.push(label);
  }

  await send(`m${index}x0`, undefined, {
    configuration: { blocking: random() < 0.2, pushNotificationConfig: hasWebhook ? { url: webhookUrl } : undefined },
  });
  for (let number = 1; number <= followUps; number++)
    await send(`m${index}x${number}`, -32004, { taskId: record.id, configuration: { blocking: false } });
  if (cancels) {
    const { result, error } = await persist(gateways, random, 'tasks/cancel', { id: record.id });
    record.canceled = result !== undefined;
    if (error && error.code !== -32002) record.surprises.push(`a cancel got the error ${error.code}`);
  }
  return record;
}
