import { faker } from '@faker-js/faker/locale/en';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { Pool } from 'undici';
import { times } from '../../test/support/until';

faker.seed(1);
const OPENINGS = times(5000, () =>
  faker.helpers.fake([
    '{{person.fullName}} moved to {{location.streetAddress}}, {{location.city}}, and now answers at {{internet.email}}',
    'Please call {{person.firstName}} {{person.lastName}} of {{company.name}} on {{phone.number}} about the late delivery',
    'The refund for {{person.fullName}} went back to card {{finance.creditCardNumber}} after we spoke this morning',
  ]),
);
let sentences = 0;

/** About 20 words with personal data in them, never the same twice. */
export const sentence = () => `${OPENINGS[sentences % OPENINGS.length]}, see note ${sentences++}.`;

export const v1Send = (text, configuration?) => ({
  message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }] },
  configuration,
});

/** A lean JSON-RPC 1.0 client, since it shares the cores with what it measures. */
export function connect(url, key, connections) {
  const pool = new Pool(url, { connections });
  const headers = { 'content-type': 'application/json', 'a2a-version': '1.0', 'x-api-key': key };
  const request = (path, method, body, more?) =>
    new Promise((resolve, reject) => {
      const chunks = [];
      pool.dispatch(
        { path, method, headers: more ? { ...headers, ...more } : headers, body: body && JSON.stringify(body) },
        {
          onRequestStart: () => undefined,
          onResponseData: (_controller, chunk) => void chunks.push(chunk),
          onResponseEnd: () => resolve(Buffer.concat(chunks).toString()),
          onResponseError: (_controller, error) => reject(error),
        },
      );
    });
  async function call(method, params, more?) {
    const { result, error } = JSON.parse(
      await request('/a2a', 'POST', { jsonrpc: '2.0', id: 1, method, params }, more),
    );
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  return { request, call, close: () => pool.close() };
}

/** Keeps `connections` calls under way for a time. A call that fails ends the benchmark. */
export async function drive(connections, seconds, call) {
  const latencies = [];
  const start = performance.now();
  const lane = async () => {
    for (let began; (began = performance.now()) < start + seconds * 1000; latencies.push(performance.now() - began))
      await call();
  };
  await Promise.all(times(connections, lane));
  const elapsed = (performance.now() - start) / 1000;
  latencies.sort((a, b) => a - b);
  const percentile = (share) => round(latencies[Math.floor(latencies.length * share)]);
  return {
    count: latencies.length,
    perSecond: round(latencies.length / elapsed),
    medianMs: percentile(0.5),
    p99Ms: percentile(0.99),
  };
}

/** Contenders take turns, so that a slow spell of the machine meets them all. Gives each one's median round. */
export async function takeTurns(contenders, rounds, measure) {
  const results = contenders.map(() => []);
  for (let turn = 0; turn < rounds; turn++) {
    for (const [index, contender] of contenders.entries()) results[index].push(await measure(contender));
  }
  return results.map((all) => all.sort((a, b) => a.perSecond - b.perSecond)[rounds >> 1]);
}

export const anyOf = (items) => items[Math.floor(Math.random() * items.length)];

export const round = (value) => Number(value.toPrecision(3));

// The rest reads /proc, and so needs Linux.

const statOf = (pid) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');

function attempt(read, fallback) {
  try {
    return read();
  } catch {
    return fallback;
  }
}

export function withDescendants(pid) {
  const children = readdirSync('/proc').filter(
    (entry) => /^\d+$/.test(entry) && attempt(() => Number(statOf(entry)[1]) === pid, false),
  );
  return [pid, ...children.flatMap((child) => withDescendants(Number(child)))];
}

/** Of these processes and the children that they have waited for. */
export const cpuMs = (pids) =>
  pids.reduce(
    (sum, pid) =>
      sum +
      attempt(
        () =>
          statOf(pid)
            .slice(11, 15)
            .reduce((all, ticks) => all + ticks * 10, 0),
        0,
      ),
    0,
  );

/** `field` is Rss or Pss. */
export const memoryMb = (pids, field) =>
  Math.round(
    pids.reduce(
      (sum, pid) =>
        sum + attempt(() => parseInt(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8').split(`\n${field}:`)[1]), 0),
      0,
    ) / 1024,
  );

/** The most that a process has ever had resident. */
export const peakMemoryMb = (pid) =>
  attempt(() => Math.round(parseInt(readFileSync(`/proc/${pid}/status`, 'utf8').split('VmHWM:')[1]) / 1024), 0);

/** In seconds. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return round((performance.now() - start) / 1000);
}
