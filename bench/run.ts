// npm run bench [-- NAME...]
import { cpus } from 'node:os';

const SUITES = {
  tasks: () => import('./server/tasks'),
  fairness: () => import('./server/fairness'),
  floods: () => import('./server/floods'),
  bounds: () => import('./server/bounds'),
  writes: () => import('./server/writes'),
  streams: () => import('./server/streams'),
  llm: () => import('./server/llm'),
  interfaces: () => import('./server/interfaces'),
  scale: () => import('./server/scale'),
  documents: () => import('./documents/run'),
  'stand-ins': async () => ({ run: (await import('./datasets')).standIns }),
  pipe: async () => ({ run: (await import('./datasets')).pipe }),
  folder: async () => ({ run: (await import('./datasets')).folder }),
  soak: () => import('./server/soak'),
};

async function main(names) {
  const unknown = names.find((name) => !(name in SUITES));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from ${Object.keys(SUITES).join(', ')}.`);
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`);
  for (const name of names) {
    console.log(`\n## ${name}`);
    await (await SUITES[name]()).run();
  }
}

const names = process.argv.slice(2);
void main(names.length > 0 ? names : ['tasks', 'fairness', 'streams']);
