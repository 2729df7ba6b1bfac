import { setTimeout as sleep } from 'node:timers/promises';
import { inlineFile, sendParams } from '../support/client';

const REVIEW = { blotter: { policy: { review: true } } };
const NOT_TAKEN = -32004;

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

function partsOf(kind, label, index) {
  if (kind < 0.02) return inlineFile(`${label}.txt`, 'ana@example.com');
  if (kind < 0.07) return `/delegate ${label} ana@example.com`;
  return kind < 0.3 ? `/slow ${index % 200} ${label}` : `/redact ${label} ana@example.com`;
}

/** One task's life as a client sees it: what was acknowledged, and any answer that should never come. */
export async function runTask(index, random, gateways, webhookUrl) {
  const [kind, hasWebhook, followUps, cancels] = [random(), random() < 0.05, Math.floor(random() * 3), random() < 0.15];
  const isReviewed = kind > 0.95;
  const record = {
    id: undefined,
    acknowledged: [],
    decisions: [],
    canceled: false,
    isReviewed,
    hasWebhook,
    surprises: [],
    /** Set where the reviewers left before the question came. It lets them come back. */
    finishLater: undefined,
  };
  const call = (method, params) => persist(gateways, random, method, params);

  /** Tells whether the message was acknowledged. */
  async function send(label, allowed, options, parts = partsOf(kind, label, index)) {
    const params = sendParams(parts, { messageId: label, ...options });
    const replies = await Promise.all((random() < 0.1 ? [1, 2] : [1]).map(() => call('message/send', params)));
    for (const { result, error } of replies) {
      if (error && error.code !== allowed) record.surprises.push(`${label} got the error ${error.code}`);
      if (result && (record.id ??= result.id) !== result.id) record.surprises.push(`${label} made two tasks`);
    }
    const isTaken = replies.some(({ result }) => result);
    if (isTaken) record.acknowledged.push(label);
    return isTaken;
  }

  async function isAskedInTime() {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(100))
      if ((await call('tasks/get', { id: record.id })).result?.status.state === 'input-required') return true;
    return false;
  }

  /** Two reviewers disagree, at the same moment. */
  async function review(later) {
    const decide = async (decision, number) => {
      if (await send(`m${index}x${number + 1}`, NOT_TAKEN, later, decision)) record.decisions.push(decision);
    };
    await Promise.all((random() < 0.5 ? ['approve', 'reject'] : ['reject', 'approve']).map(decide));
  }

  await send(`m${index}x0`, undefined, {
    metadata: isReviewed ? REVIEW : undefined,
    configuration: { blocking: random() < 0.2, pushNotificationConfig: hasWebhook ? { url: webhookUrl } : undefined },
  });
  const later = { taskId: record.id, configuration: { blocking: false } };
  async function finish() {
    if (isReviewed) await review(later);
    else for (let number = 1; number <= followUps; number++) await send(`m${index}x${number}`, NOT_TAKEN, later);
    if (!cancels) return;
    const { result, error } = await call('tasks/cancel', { id: record.id });
    record.canceled = result !== undefined;
    if (error && error.code !== -32002) record.surprises.push(`a cancel got the error ${error.code}`);
  }
  if (!isReviewed || (await isAskedInTime())) await finish();
  else
    record.finishLater = async () =>
      (await isAskedInTime()) ? finish() : record.surprises.push('never asked its question');
  return record;
}
