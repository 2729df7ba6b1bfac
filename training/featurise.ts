// Turns labelled documents on standard input into the rows that the model sees of each token, for train.py.
// usage: featurise.ts OUTPUT_FILE
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { addCueRows, addSpacelessRows, addWordRows, shapeRow, Table } from '../libs/pii/src/model/features';
import { KINDS } from '../libs/pii/src/model/kinds';
import { Weights } from '../libs/pii/src/model/weights';
import { normalize } from '../libs/pii/src/text/normalize';
import { EMAIL_WORD, LINK_WORD, tokenize } from '../libs/pii/src/text/tokens';
import type { Word } from '../libs/pii/src/text/words';

type Piece = [text: string, label: string, chance?: number];

const OUTPUTS = ['O', ...KINDS];
const [STARTS_DOCUMENT, STARTS_VALUE] = [1 << 16, 1 << 17];
const lexicon = new Weights();
const wordRows = new WeakMap<Word, number[]>();
const idOf = (table: Table, row: number) => (table << 24) | row;

class Column {
  private values = new Int32Array(1 << 20);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) {
      const old = this.values;
      (this.values = new Int32Array(2 * old.length)).set(old);
    }
    this.values[this.length++] = value;
  }

  get bytes(): Buffer {
    return Buffer.from(this.values.buffer, 0, 4 * this.length);
  }
}

/** For each token: a bit for each kind that is right, two flags, and the chance in the top byte. */
const targets = new Column();
const rowEnds = new Column();
const rows = new Column();

function targetOf([, label, chance = 1]: Piece): number {
  const kinds = label === '?' ? OUTPUTS : label.split('|');
  return kinds.reduce((bits, kind) => bits | (1 << OUTPUTS.indexOf(kind)), Math.round(100 * chance) << 24);
}

function rowsOf(word: Word): number[] {
  if (!wordRows.has(word)) {
    wordRows.set(word, []);
    addWordRows(word, lexicon, (table, row) => wordRows.get(word)!.push(idOf(table, row)));
  }
  return wordRows.get(word)!;
}

function addDocument(pieces: Piece[]): void {
  let text = '';
  const ends = pieces.map(([piece]) => (text += normalize(piece).text).length);
  const tokens = tokenize(text);
  const spaceless: number[][] = [];
  addSpacelessRows(tokens, 0, tokens.length, lexicon, (at, table, row) =>
    (spaceless[at] ??= []).push(idOf(table, row)),
  );
  let piece = 0;
  let previous = -1;
  tokens.forEach((token, index) => {
    while (ends[piece]! <= token.start) piece++;
    // A value may be glued to plain text, as in `-pSecret`.
    if (pieces[piece]![1] === 'O' && ends[piece]! < token.end) piece++;
    const isLeftToShapes = token.word === EMAIL_WORD || token.word === LINK_WORD;
    const target = targetOf(isLeftToShapes ? ['', 'O'] : pieces[piece]!);
    targets.push(target | (index === 0 ? STARTS_DOCUMENT : 0) | (piece !== previous ? STARTS_VALUE : 0));
    previous = piece;
    rows.push(shapeRow(token));
    for (const id of rowsOf(token.word)) rows.push(id);
    for (const id of spaceless[index] ?? []) rows.push(id);
    if (token.cue) addCueRows(token.cue, (table, row) => rows.push(idOf(table, row)));
    rowEnds.push(rows.length);
  });
}

createInterface({ input: process.stdin })
  .on('line', (line) => addDocument(JSON.parse(line)))
  .on('close', () => {
    const count = Buffer.from(Int32Array.of(targets.length).buffer);
    writeFileSync(process.argv[2]!, Buffer.concat([count, targets.bytes, rowEnds.bytes, rows.bytes]));
  });
