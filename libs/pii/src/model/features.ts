// What the model sees of a token, as rows of its tables. Training gets its input from here too.
import { hasRole, SEEN_ROLES, VALUE_KINDS, type Cue } from '../language/cues';
import { fold, isDigit } from '../text/characters';
import { Case, type Word } from '../text/words';
import type { Token } from '../text/tokens';
import { EMPTY_HASH, extended, type WordTable } from './word-table';

export const enum Table {
  /** The rows that are numbered below. */
  Features,
  CommonWords,
  RareWords,
  Pieces,
}

export interface Lexicon {
  /** English words. A rare one has a shorter row. */
  common: WordTable;
  rare: WordTable;
  /** The parts of words in all scripts. */
  pieces: WordTable;
  /** How common a word is as an everyday word, a person, a place and a firm, in two bits each from the lowest. */
  usesOf(hash: number): number;
  /** A bit for each `Sense` in whose lists the word is. */
  sensesOf(hash: number): number;
}

/** In the order of training/senses.py. */
export const enum Sense {
  Everyday = 1,
  Medical = 2,
  Thing = 4,
  Trade = 8,
  Software = 16,
  Eponym = 32,
  GivenName = 64,
  FamilyName = 128,
}

export type AddRow = (table: Table, row: number) => void;

const TRIGRAMS = 1 << 14;
const MAX_TRIGRAMS = 16;
const MAX_PIECES = 6;
const LONGEST_PIECE = 16;
const LONGEST_SPACELESS_WORD = 8;
const LENGTHS = 10;
const GAPS = 4;
const WORD_START = extended(EMPTY_HASH, 0x2581);

// The first row of each group. training/network.py knows where the uses, cues and senses lie.
const SHAPES = 2 * TRIGRAMS;
const FORMS = SHAPES + 8 * LENGTHS * GAPS;
const USES = FORMS + 64;
const USE_LEVELS = USES + 256;
const CUES = USE_LEVELS + 10 * 16;
const SENSES = CUES + 96;
const SENSE_BITS = SENSES + 256;
export const FEATURE_ROWS = SENSE_BITS + 8;

/** The code points of a word in lower case, without accents, and with every digit as 0. */
function keyOf(word: string): number[] {
  const key: number[] = [];
  for (let at = 0; at < word.length; at++) {
    const point = word.codePointAt(at)!;
    if (point > 0xffff) at++;
    if (point < 0x300 || point > 0x36f) key.push(isDigit(point) ? 0x30 : point > 0xffff ? point : fold(point));
  }
  return key;
}

export const hashOf = (word: string): number => keyOf(word).reduce(extended, EMPTY_HASH);

export function addWordRows(word: Word, lexicon: Lexicon, add: AddRow): void {
  const key = keyOf(word.text);
  const hash = key.reduce(extended, EMPTY_HASH);
  const common = lexicon.common.indexOf(hash);
  const isLatin = word.isSymbol || key[0]! < 0x370;
  if (common >= 0 && isLatin) add(Table.CommonWords, common);
  else {
    const rare = isLatin ? lexicon.rare.indexOf(hash) : -1;
    if (rare >= 0) add(Table.RareWords, rare);
    addTrigrams(key, isLatin ? 0 : TRIGRAMS, add);
  }
  if (word.hasDigit) addDigitForms(word, add);
  else if (word.isSymbol || word.isIdeograph) addPiece(lexicon.pieces.indexOf(hash), add);
  if (word.isSymbol || word.case === Case.Digits) return;
  if (!word.isIdeograph) addPieces(key, lexicon.pieces, add);
  // `tulip77` is made of `tulip`.
  const stem = word.hasDigit ? hashOf(word.text.replace(/\d+$/, '')) : hash;
  const uses = lexicon.usesOf(stem);
  add(Table.Features, USES + uses);
  addUseLevels(uses, 0, add);
  if (!word.isIdeograph) addSenses(lexicon.sensesOf(stem), add);
}

/** A word in no list has no row, since the lists are far from whole. */
function addSenses(senses: number, add: AddRow): void {
  if (senses === 0) return;
  add(Table.Features, SENSES + senses);
  for (let bit = 0; bit < 8; bit++) if (senses & (1 << bit)) add(Table.Features, SENSE_BITS + bit);
}

function addTrigrams(key: number[], first: number, add: AddRow): void {
  for (let at = 0; at < Math.min(key.length, MAX_TRIGRAMS); at++) {
    const hash = extended(extended(extended(EMPTY_HASH, key[at - 1] ?? 1), key[at]!), key[at + 1] ?? 2);
    add(Table.Features, first + ((hash >>> 8) % TRIGRAMS));
  }
}

function addPiece(piece: number, add: AddRow): void {
  if (piece >= 0) add(Table.Pieces, piece);
}

/** Cuts a word into the longest pieces. Of many, the first ones and the last count. */
function addPieces(key: number[], pieces: WordTable, add: AddRow): void {
  let count = 0;
  for (let at = 0; at < Math.min(key.length, 40); count++) {
    let piece = -1;
    let end = at + 1;
    let hash = at === 0 ? WORD_START : EMPTY_HASH;
    for (let next = at; next < Math.min(key.length, at + LONGEST_PIECE) && key[next] !== 0x30; next++) {
      const found = pieces.indexOf((hash = extended(hash, key[next]!)));
      if (found >= 0) [piece, end] = [found, next + 1];
    }
    if (count < MAX_PIECES - 1 || end === key.length) addPiece(piece, add);
    at = end;
  }
  add(Table.Features, FORMS + Math.min(count, 7));
}

const LONG = [11, 12, 13, 14, 15, 16, 17, 20, 24, 32, 33, 40];
const SMALL = [1, 10, 13, 24, 32, 60, 100];

function addDigitForms({ text, case: kind }: Word, add: AddRow): void {
  const form = (row: number) => add(Table.Features, FORMS + row);
  if (text.length >= LONG[0]!) form(8 + LONG.findLastIndex((least) => text.length >= least));
  if (kind !== Case.Digits) {
    form(20 + Math.min(text.match(/\d+|\p{Lu}+\p{Ll}*|\p{Ll}+/gu)!.length, 9));
    if (/^(?:0x)?[\da-f]+$/i.test(text)) form(30);
  } else if (text.length <= 2) form(32 + SMALL.findIndex((bound) => Number(text) < bound));
  else form(/^(?:19|20)/.test(text) ? 40 + Number(text.length === 4) : 42 + Number(text[0]));
  if (text.startsWith('0')) form(31);
}

function addUseLevels(uses: number, place: number, add: AddRow): void {
  for (let use = 0; use < 4; use++) {
    const level = (uses >> (2 * use)) & 3;
    if (level) add(Table.Features, USE_LEVELS + 16 * place + 4 * use + level);
  }
}

/** Case, length, and what stands before it. */
export const shapeRow = ({ word, gap }: Token): number =>
  SHAPES + (word.case * LENGTHS + Math.min(word.text.length, LENGTHS) - 1) * GAPS + gap;

export function addCueRows(cue: Cue, add: AddRow): void {
  if (cue.label) add(Table.Features, CUES + 16 + 2 * VALUE_KINDS.indexOf(cue.label.kind) + Number(cue.label.isWeak));
  if (cue.roles % (1 << SEEN_ROLES.length) === 0) return;
  for (let role = 0; role < SEEN_ROLES.length; role++)
    if (hasRole(cue, SEEN_ROLES[role]!)) add(Table.Features, CUES + role);
}

/**
 * Chinese and Japanese mark no words, so each character learns of the known ones that it is a part of: the longest
 * piece from where the last ended, and the longest word that begins at each character.
 */
export function addSpacelessRows(
  tokens: readonly Token[],
  from: number,
  to: number,
  lexicon: Lexicon,
  add: (index: number, table: Table, row: number) => void,
): void {
  for (let first = from, pieceEnd = from; first < to; first++) {
    if (!tokens[first]!.word.isIdeograph) continue;
    let [piece, pieceLast, uses, wordLast] = [-1, first, 0, first];
    let hash = extended(EMPTY_HASH, tokens[first]!.word.text.codePointAt(0)!);
    for (let last = first + 1; last < Math.min(to, first + LONGEST_SPACELESS_WORD); last++) {
      const { word, gap } = tokens[last]!;
      if (!word.isIdeograph || gap) break;
      hash = extended(hash, word.text.codePointAt(0)!);
      const foundPiece = first >= pieceEnd ? lexicon.pieces.indexOf(hash) : -1;
      if (foundPiece >= 0) [piece, pieceLast] = [foundPiece, last];
      const foundUses = lexicon.usesOf(hash);
      if (foundUses) [uses, wordLast] = [foundUses, last];
    }
    const placeOf = (index: number, last: number) => (index === first ? 0 : index === last ? 2 : 1);
    for (let index = first; piece >= 0 && index <= pieceLast; pieceEnd = ++index) {
      add(index, Table.Pieces, piece);
      add(index, Table.Features, FORMS + 60 + placeOf(index, pieceLast));
    }
    for (let index = first; uses && index <= wordLast; index++) {
      const place = 1 + 3 * Math.min(wordLast - first - 1, 2) + placeOf(index, wordLast);
      addUseLevels(uses, place, (table, row) => add(index, table, row));
    }
  }
}
