// Times redaction of prose and of hostile runs at two sizes. Linear time shows as a ratio near 4 or below.
import { loadModel, redact } from '../../dist/libs/pii/src/index.js';

const SIZES = [125_000, 500_000];
const SENTENCE = 'John Smith, SSN 123-45-6789';
const repeated = (unit) => (size) => unit.repeat(Math.ceil(size / unit.length)).slice(0, size);
const numbered = (make) => (size) =>
  Array.from({ length: size / 8 }, (_, index) => make(index))
    .join('')
    .slice(0, size);

const RUNS = [
  '1',
  '.',
  '@',
  ' ',
  'A',
  'a',
  '-',
  '\n',
  '1 ',
  '1.',
  '1-',
  '1,',
  'a.',
  'a@',
  'A ',
  'a:',
  'Aa ',
  '(',
  '[',
  '+1',
  'é',
  '\u200b',
  '🎉',
  '字',
];
const PHRASES = [
  '://',
  'a://a:',
  'www.',
  'name: ',
  'ssn ',
  'password=',
  '1 Main St, ',
  'eyJ-',
  '-----BEGIN PRIVATE KEY-----',
  'a dot ',
  'DE89 ',
  '"a",',
  'a-',
  'PID|^',
  'P<<',
  'one ',
];
const INPUTS = {
  prose: repeated(
    'Ana Ruiz of Acme Ltd wrote on 3 May that the parcel had not reached her, and asked us to send it again. ',
  ),
  records: numbered((index) => `Kim Lee,kim${index}@example.com,+1 415 55${String(index).padStart(5, '0')}\n`),
  ...Object.fromEntries([...RUNS, ...PHRASES].map((unit) => [JSON.stringify(unit), repeated(unit)])),
};

function cpuMilliseconds(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

loadModel();
const perSentence = (count) =>
  cpuMilliseconds(() => Array.from({ length: count }, () => redact(SENTENCE).text)) / count;
perSentence(5000);
console.log(`One short sentence, warm: ${perSentence(10_000).toFixed(3)} ms`);

const rows = Object.entries(INPUTS).map(([name, make]) => {
  const [small, large] = SIZES.map(make).map((text) => Math.round(cpuMilliseconds(() => redact(text))));
  const peakMegabytes = Math.round(process.resourceUsage().maxRSS / 1024);
  return [
    name,
    {
      [`ms for ${SIZES[0]}`]: small,
      [`ms for ${SIZES[1]}`]: large,
      ratio: Number((large / small).toFixed(1)),
      peakMegabytes,
    },
  ];
});
console.table(Object.fromEntries(rows));
