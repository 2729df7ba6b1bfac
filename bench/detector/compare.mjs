// Runs Blotter and Presidio on the same labelled text, in turns, and prints their accuracy and cost.
// Each first warms up on other text. Then it reads the sets twice: as new text, and as text that it has seen.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  options: { languages: { type: 'boolean' }, rounds: { type: 'string', default: '3' } },
  allowPositionals: true,
});
const [folder, python] = positionals;
if (!folder) {
  console.error('usage: node bench/detector/compare.mjs DATA_FOLDER [PYTHON_WITH_PRESIDIO] [--languages] [--rounds N]');
  process.exit(2);
}

const { readCorpus, score } = await import(pathToFileURL(resolve(folder, 'score.mjs')).href);
const setsIn = (name) =>
  readdirSync(join(folder, name)).map((file) => ({
    name: basename(file, '.jsonl'),
    corpus: readCorpus(join(folder, name, file)),
  }));
const textsOf = ({ corpus }) => corpus.map(({ text }) => text);

const sets = setsIn(values.languages ? 'languages' : 'eval');
const input = JSON.stringify({
  warmUp: setsIn('train').flatMap(textsOf),
  sets: sets.map((set) => ({ language: values.languages ? set.name : 'en', texts: textsOf(set) })),
});
// A Chinese or Japanese character counts as a word.
const WORD = /[\u2e80-\u9fff]|(?:(?![\u2e80-\u9fff])[\p{L}\p{M}\p{N}])+/gu;
const words = sets.map((set) => textsOf(set).join(' ').match(WORD).length);

function run(command, script) {
  // More threads would only add to Presidio's CPU time.
  const env = { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' };
  const path = fileURLToPath(new URL(script, import.meta.url));
  return JSON.parse(execFileSync(command, [path], { input, env, maxBuffer: 2 ** 30 }));
}

const runs = { Blotter: [], ...(python && { Presidio: [] }) };
for (let turn = 0; turn < Number(values.rounds); turn++) {
  runs.Blotter.push(run(process.execPath, 'blotter-peer.mjs'));
  runs.Presidio?.push(run(python, 'presidio_peer.py'));
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const round = (value, digits = 1) => Number(value.toFixed(digits));
const median = (numbers) => numbers.sort((a, b) => a - b)[numbers.length >> 1];

/** Words a CPU-second over some of the sets, in one of the two passes. */
const speedOf = (rounds, indexes, pass) =>
  Math.round(
    sum(indexes.map((index) => words[index])) /
      median(rounds.map(({ cpuSeconds }) => sum(indexes.map((index) => cpuSeconds[pass][index])))),
  );

for (const [peer, rounds] of Object.entries(runs)) {
  const scores = sets.map(({ corpus }, index) => score(corpus, rounds[0].found[index]));
  const row = (indexes) => ({
    ...Object.fromEntries(
      Object.keys(scores[0]).map((key) => [
        key,
        round(sum(indexes.map((index) => scores[index][key])) / indexes.length),
      ]),
    ),
    'new text': speedOf(rounds, indexes, 0),
    'seen text': speedOf(rounds, indexes, 1),
  });
  const load = round(median(rounds.map(({ loadSeconds }) => loadSeconds)), 2);
  console.log(
    `${peer}: ready in ${load} s, ${Math.round(median(rounds.map(({ megabytes }) => megabytes)))} MB at most`,
  );
  console.table({
    ...Object.fromEntries(sets.map(({ name }, index) => [name, row([index])])),
    all: row([...sets.keys()]),
  });
}
console.log(`${sum(words)} words. Speeds are words a CPU-second, the median of ${values.rounds} rounds.`);
if (python) {
  const [fresh, seen] = [0, 1].map((pass) =>
    round(speedOf(runs.Blotter, [...sets.keys()], pass) / speedOf(runs.Presidio, [...sets.keys()], pass)),
  );
  console.log(`Blotter is ${fresh} times as fast on new text, and ${seen} times on text that it has seen.`);
}
