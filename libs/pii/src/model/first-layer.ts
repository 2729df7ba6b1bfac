import type { Cue } from '../language/cues';
import type { Token } from '../text/tokens';
import type { Word } from '../text/words';
import { addCueRows, addSpacelessRows, addWordRows, shapeRow, Table } from './features';
import {
  AFTER,
  BEFORE,
  Ending,
  HIDDEN,
  KEPT,
  layerBytes,
  LIVE,
  ROW,
  SLOTS,
  STATE,
  WINDOW,
  ZEROS,
  type Kernel,
} from './kernel';
import { WIDTH, type Weights } from './weights';

/** A slot holds a token's embedding, then its products as the token before, the token after, and the token itself. */
const SLOT = 4 * ROW;
const TAPS = [BEFORE, AFTER, HIDDEN];

/**
 * Embeds tokens and runs the first convolution. That is a sum of one product for each of three tokens, and most tokens
 * have been seen before, so their products are kept.
 */
export class FirstLayer {
  static readonly BYTES = TAPS.length * layerBytes(WIDTH, WIDTH);

  private readonly words = new Array<Word | undefined>(SLOTS).fill(undefined);
  private readonly cues = new Array<Cue | undefined>(SLOTS).fill(undefined);
  private readonly gaps = new Uint8Array(SLOTS);
  private nextSlot = 0;
  /** For each token of the window: its slot, and its row among the new ones. */
  private readonly slots = new Int32Array(WINDOW);
  private readonly newRows = new Int32Array(WINDOW);
  /** The row that `add` adds to. */
  private target = 0;

  constructor(
    private readonly kernel: Kernel,
    private readonly weights: Weights,
    /** The address of its own weights. */
    private readonly layers: number,
  ) {}

  /** Leaves the embeddings of a window in `LIVE`, and the convolution's result in `HIDDEN`. */
  run(tokens: readonly Token[], from: number, to: number): void {
    const { kernel, slots } = this;
    const firstNew = this.nextSlot;
    const count = to - from;
    let news = 0;
    let hasIdeographs = false;
    for (let index = 0; index < count; index++) {
      const token = tokens[from + index]!;
      hasIdeographs ||= token.word.isIdeograph;
      if (!this.isKept(token, firstNew)) this.embed(token, (this.newRows[index] = STATE + news++ * ROW));
      slots[index] = KEPT + token.word.slots[token.gap]! * SLOT;
    }
    if (hasIdeographs) {
      addSpacelessRows(tokens, from, to, this.weights, (index, table, row) => {
        this.target = this.newRows[index - from]!;
        this.add(table, row);
      });
    }
    if (news > 0) this.keepProducts(firstNew, news);
    for (let index = 0; index < count; index++) {
      const before = index > 0 ? slots[index - 1]! + ROW : ZEROS;
      const after = index + 1 < count ? slots[index + 1]! + 2 * ROW : ZEROS;
      kernel.sumPositive(HIDDEN + index * ROW, before, after, slots[index]! + 3 * ROW);
      kernel.copyRow(LIVE + index * ROW, slots[index]!);
    }
  }

  private isKept({ word, gap, cue }: Token, firstNew: number): boolean {
    const slot = word.slots[gap]!;
    // An ideograph's rows depend on its neighbours.
    if (word.isIdeograph || this.words[slot] !== word || this.gaps[slot] !== gap || this.cues[slot] !== cue)
      return false;
    // This window's new tokens may take the slots that come next.
    const ahead = (slot - firstNew) & (SLOTS - 1);
    return ahead >= WINDOW || ahead < ((this.nextSlot - firstNew) & (SLOTS - 1));
  }

  private embed(token: Token, row: number): void {
    const { word, gap, cue } = token;
    const slot = (word.slots[gap] = this.nextSlot);
    this.nextSlot = (slot + 1) % SLOTS;
    this.words[slot] = word;
    this.gaps[slot] = gap;
    this.cues[slot] = cue;
    this.kernel.copyRow((this.target = row), ZEROS);
    addWordRows(word, this.weights, this.add);
    this.add(Table.Features, shapeRow(token));
    if (cue) addCueRows(cue, this.add);
  }

  private readonly add = (table: Table, row: number): void => {
    const { network, common, rare, pieces } = this.weights;
    if (table === Table.Features) return this.kernel.addRow(this.target, network + row * WIDTH, WIDTH);
    const { rows, width } = table === Table.Pieces ? pieces : table === Table.CommonWords ? common : rare;
    this.kernel.addRow(this.target, rows + row * width, width);
  };

  private keepProducts(firstSlot: number, count: number): void {
    const { kernel } = this;
    TAPS.forEach((plane, tap) =>
      kernel.layer(STATE, WIDTH, 1, 0, plane, WIDTH, count, this.layers + tap * layerBytes(WIDTH, WIDTH), Ending.Store),
    );
    for (let row = 0; row < count; row++) {
      const slot = KEPT + ((firstSlot + row) % SLOTS) * SLOT;
      kernel.copyRow(slot, STATE + row * ROW);
      for (let tap = 0; tap < TAPS.length; tap++) kernel.copyRow(slot + (tap + 1) * ROW, TAPS[tap]! + row * ROW);
    }
  }
}
