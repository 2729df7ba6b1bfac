// What the OpenAI-compatible API adds to a call, before a provider on loopback that answers at once.
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, request } from 'undici';
import { api } from '../../test/access/support';
import { API_KEY, Installation } from '../../test/support/installation';
import { beginStream, chunkOf, eventOf, startProvider } from '../../test/support/provider';
import { inParallel, times } from '../../test/support/until';
import { connect, cpuMs, memoryMb, peakMemoryMb, round, sentence, timed, v1Send, withDescendants } from './load';

/** The first round is of a cold server. */
const CALLS = [500, 300];
const STREAMS = 1000;
const HOLD_SECONDS = 10;
const FILLER =
  'The order was placed some time ago and the parcel has still not arrived, so we would like to know more.';

const dispatcher = new Agent();
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** Every other sentence has personal data. */
const textOf = (chars) =>
  times(Math.ceil(chars / 150), () => `${sentence()} ${FILLER}`)
    .join(' ')
    .slice(0, chars);
const chatOf = (turns) =>
  times(2 * turns - 1, (index) => ({ role: index % 2 ? 'assistant' : 'user', content: textOf(400) }));

async function open(baseUrl, messages) {
  const { statusCode, body } = await request(`${baseUrl}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${API_KEY}`, 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'small', stream: true, messages }),
    dispatcher,
  });
  if (statusCode !== 200) throw new Error(await body.text());
  return body;
}

async function firstTokenMs(baseUrl, messages) {
  const began = performance.now();
  let first;
  for await (const chunk of await open(baseUrl, messages)) if (chunk.includes('Dear')) first ??= performance.now();
  return first - began;
}

export async function run() {
  const installation = new Installation({ EGRESS_ALLOW: '127.0.0.1' });
  const provider = await startProvider();
  try {
    const started = await installation.start();
    const [{ environments }] = (await api(started.client, 'GET', '/api/workspaces')).workspaces;
    await api(started.client, 'PATCH', `/api/environments/${environments[0].id}`, { llm: { url: provider.url } });
    const url = `${started.url}/openai/v1`;
    provider.answer = (response) => {
      provider.seen.length = 0;
      beginStream(response).end(eventOf(chunkOf({ content: 'Dear customer' })) + eventOf('[DONE]'));
    };
    await firstToken(url, provider, started);
    await longChats(url, started.child.pid);
    await streams(url, provider, started.apps.find(({ name }) => name === 'gateway').pid);
  } finally {
    provider.close();
    await installation.remove();
  }
}

/** Beside a direct call, and beside a plain redaction of such a text, which shows how fast the machine is just then. */
async function firstToken(url, provider, started) {
  const client = connect(started.url, API_KEY, 1);
  const prompt = () => [{ role: 'user', content: textOf(2000) }];
  const rows = [];
  for (const calls of CALLS) {
    const turns = await inParallel(calls, 1, async () => [
      await firstTokenMs(provider.url, prompt()),
      await firstTokenMs(url, prompt()),
      1000 * (await timed(() => client.call('SendMessage', v1Send(`/redact ${textOf(2000)}`)))),
    ]);
    const [direct, through, redact] = [0, 1, 2].map((side) => round(median(turns.map((turn) => turn[side]))));
    rows.push({
      calls,
      'direct ms': direct,
      'through Blotter ms': through,
      'added ms': round(through - direct),
      '/redact ms': redact,
    });
  }
  console.table(rows);
  await client.close();
}

async function longChats(url, rootPid) {
  const calls = 15;
  await inParallel(calls, 1, () => firstTokenMs(url, chatOf(100)));
  const pids = withDescendants(rootPid);
  const rows = [];
  for (const turns of [25, 50, 100, 200, 400]) {
    const cpuBefore = cpuMs(pids);
    const ms = median(await inParallel(calls, 1, () => firstTokenMs(url, chatOf(turns))));
    const cpu = (cpuMs(pids) - cpuBefore) / calls;
    rows.push({
      turns,
      'first token ms': round(ms),
      'ms a turn': round(ms / turns),
      'CPU ms a turn': round(cpu / turns),
    });
  }
  console.table(rows);
}

/** Each stream gets half a token a second, so that it always holds something back or restores it. */
async function streams(url, provider, pid) {
  provider.answer = (response) => beginStream(response).flushHeaders();
  const bodies = await inParallel(STREAMS, 50, () => open(url, [{ role: 'user', content: textOf(2000) }]));
  const answers = bodies.map((body) => body.text());
  let openMb = 0;
  for (let second = 0; second < HOLD_SECONDS; second++, await sleep(1000)) {
    for (const { response, raw } of provider.seen) {
      const [token] = /\[[A-Z_]+_\w{12}\]/.exec(raw);
      response.write(eventOf(chunkOf({ content: second % 2 ? token.slice(9) : token.slice(0, 9) })));
    }
    openMb = Math.max(openMb, memoryMb([pid], 'Rss'));
  }
  for (const { response } of provider.seen) response.end(eventOf('[DONE]'));
  const restored = (await Promise.all(answers)).filter(
    (text) => text.includes('[DONE]') && !/"content":"\[/.test(text),
  );
  console.table([{ streams: STREAMS, restored: restored.length, 'open MB': openMb, 'peak MB': peakMemoryMb(pid) }]);
}
