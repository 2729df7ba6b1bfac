// Runs Blotter and Presidio on the same labelled text, in turns, and prints their accuracy and cost.
// The first pass of a new process also pays for compiling hot code. The second is what a running worker does.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

// Blotter's pass takes a second, which a slow spell of the machine can fill.
const ROUNDS = 5;

const [folder, python] = process.argv.slice(2);
if (!folder) {
  console.error('usage: node bench/detector/compare.mjs DATA_FOLDER [PYTHON_WITH_PRESIDIO]');
  process.exit(2);
}

const { readCorpus, score } = await import(pathToFileURL(resolve(folder, 'score.mjs')).href);
const files = readdirSync(join(folder, 'eval')).filter((name) => name.endsWith('.jsonl'));
const corpora = files.map((name) => readCorpus(join(folder, 'eval', name)));
const texts = corpora.map((corpus) => corpus.map(({ text }) => text));
const words = texts.flat().reduce((sum, text) => sum + (text.match(/[\p{L}\p{M}\p{N}]+/gu)?.length ?? 0), 0);

function run(command, script) {
  // More threads would only add to Presidio's CPU time.
  const env = { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' };
  const path = fileURLToPath(new URL(script, import.meta.url));
  return JSON.parse(execFileSync(command, [path], { input: JSON.stringify(texts), env, maxBuffer: 2 ** 30 }));
}

const runs = { Blotter: [], ...(python && { Presidio: [] }) };
for (let turn = 0; turn < ROUNDS; turn++) {
  runs.Blotter.push(run(process.execPath, 'blotter-peer.mjs'));
  runs.Presidio?.push(run(python, 'presidio_peer.py'));
}

function medianRun(all) {
  const median = (of) => all.map(of).sort((a, b) => a - b)[ROUNDS >> 1];
  return {
    found: all[0].found,
    cpuSeconds: [0, 1].map((pass) => median(({ cpuSeconds }) => cpuSeconds[pass])),
    loadSeconds: median(({ loadSeconds }) => loadSeconds),
    megabytes: median(({ megabytes }) => megabytes),
  };
}
const peers = Object.fromEntries(Object.entries(runs).map(([name, all]) => [name, medianRun(all)]));

const round = (value, digits = 1) => Number(value.toFixed(digits));
const cost = {};
for (const [name, { found, cpuSeconds, loadSeconds, megabytes }] of Object.entries(peers)) {
  const scores = corpora.map((corpus, index) => score(corpus, found[index]));
  const mean = (key) => round(scores.reduce((sum, each) => sum + each[key], 0) / scores.length);
  console.log(name);
  console.table({
    ...Object.fromEntries(files.map((file, index) => [basename(file, '.jsonl'), scores[index]])),
    mean: Object.fromEntries(Object.keys(scores[0]).map((key) => [key, mean(key)])),
  });
  cost[name] = {
    'words a CPU-second, first pass': Math.round(words / cpuSeconds[0]),
    'second pass': Math.round(words / cpuSeconds[1]),
    loadSeconds: round(loadSeconds, 2),
    peakMegabytes: Math.round(megabytes),
  };
}
console.log(`${words} words in ${texts.flat().length} texts, the median of ${ROUNDS} rounds`);
console.table(cost);
if (python) {
  const [first, second] = peers.Presidio.cpuSeconds.map((seconds, pass) =>
    round(seconds / peers.Blotter.cpuSeconds[pass]),
  );
  console.log(`Blotter is ${first} times as fast in the first pass, and ${second} times in the second.`);
}
