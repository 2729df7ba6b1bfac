// The shipped tagger as a teacher for teach.py. Takes a JSON list of texts on standard input, and gives for each
// its names as [start, end, kind, chance], with offsets in code points.
import { readFileSync } from 'node:fs';
import { KINDS } from '../libs/pii/src/model/kinds';
import { TAGGER } from '../libs/pii/src/model/tagger';
import { tokenize } from '../libs/pii/src/text/tokens';

const LEAST_CHANCE = 0.04;

function namesIn(text: string) {
  const tokens = tokenize(text);
  const points = (offset: number) => [...text.slice(0, offset)].length;
  return TAGGER.guess(tokens, LEAST_CHANCE).map(({ first, last, score, shares }) => [
    points(tokens[first]!.start),
    points(tokens[last]!.end),
    KINDS[shares.indexOf(Math.max(...shares))],
    score,
  ]);
}

console.log(JSON.stringify((JSON.parse(readFileSync(0, 'utf8')) as string[]).map(namesIn)));
