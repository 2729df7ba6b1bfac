// The tagger's arithmetic, in AssemblyScript for its SIMD instructions. training/README.md says how to build it.
// States are rows of 96 16-bit numbers with 8 fractional bits. Weights have 12.

const ROW: usize = 192;

/** Adds `width` bytes of a table, which have 5 fractional bits, to a row of state. */
export function addRow(to: usize, from: usize, width: usize): void {
  for (let at: usize = 0; at < width; at += 8) {
    const target = to + 2 * at;
    v128.store(target, i16x8.add(v128.load(target), i16x8.shl(v128.load8x8_s(from + at), 3)));
  }
}

export function copyRow(to: usize, from: usize): void {
  for (let at: usize = 0; at < ROW; at += 32) {
    v128.store(to + at, v128.load(from + at));
    v128.store(to + at, v128.load(from + at, 16), 16);
  }
}

/** Whether a row of state, times a gate's weights, reaches the sum that stands before them. */
export function passes(row: usize, gate: usize): bool {
  let sums = i32x4.splat(0);
  for (let at: usize = 0; at < ROW; at += 16) {
    sums = i32x4.add(sums, i32x4.dot_i16x8_s(v128.load(row + at), v128.load(gate + at, 4)));
  }
  sums = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
  return i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1) >= load<i32>(gate);
}

/**
 * Multiplies each row of `input`, with its other taps `tapStep` bytes apart, by a layer's weights.
 * It works on three rows and eight outputs at a time, so that each load feeds several products.
 * A hidden layer stores the positive part of the result. Any other adds the result to `output`.
 */
export function layer(
  input: usize,
  taps: usize,
  tapStep: usize,
  output: usize,
  outputs: usize,
  rows: usize,
  biases: usize,
  isHidden: bool,
): void {
  for (let column: usize = 0; column < outputs; column += 8) {
    const bias = biases + 4 * column;
    for (let row: usize = 0; row < rows * ROW; row += 3 * ROW) {
      let a0 = v128.load(bias);
      let a1 = v128.load(bias, 16);
      let b0 = a0,
        b1 = a1,
        c0 = a0,
        c1 = a1;
      let weight = biases + 4 * outputs + column * taps * ROW;
      for (let tap: usize = 0; tap < taps; tap++) {
        const first = input + row + tap * tapStep;
        let at = first;
        do {
          const w0 = v128.load(weight);
          const w1 = v128.load(weight, 16);
          let pair = v128.load32_splat(at);
          a0 = i32x4.add(a0, i32x4.dot_i16x8_s(pair, w0));
          a1 = i32x4.add(a1, i32x4.dot_i16x8_s(pair, w1));
          pair = v128.load32_splat(at, ROW);
          b0 = i32x4.add(b0, i32x4.dot_i16x8_s(pair, w0));
          b1 = i32x4.add(b1, i32x4.dot_i16x8_s(pair, w1));
          pair = v128.load32_splat(at, 2 * ROW);
          c0 = i32x4.add(c0, i32x4.dot_i16x8_s(pair, w0));
          c1 = i32x4.add(c1, i32x4.dot_i16x8_s(pair, w1));
          weight += 32;
        } while ((at += 4) < first + ROW);
      }
      const to = output + row + 2 * column;
      finish(to, a0, a1, isHidden);
      finish(to + ROW, b0, b1, isHidden);
      finish(to + 2 * ROW, c0, c1, isHidden);
    }
  }
}

function finish(to: usize, low: v128, high: v128, isHidden: bool): void {
  const sums = i16x8.narrow_i32x4_s(i32x4.shr_s(low, 12), i32x4.shr_s(high, 12));
  v128.store(to, isHidden ? i16x8.max_s(sums, i16x8.splat(0)) : i16x8.add_sat_s(sums, v128.load(to)));
}
