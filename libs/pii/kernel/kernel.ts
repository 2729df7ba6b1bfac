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
  for (let at: usize = 0; at < ROW; at += 64) {
    v128.store(to + at, v128.load(from + at));
    v128.store(to + at, v128.load(from + at, 16), 16);
    v128.store(to + at, v128.load(from + at, 32), 32);
    v128.store(to + at, v128.load(from + at, 48), 48);
  }
}

/** Stores the positive part of the sum of three rows. */
export function sumPositive(to: usize, a: usize, b: usize, c: usize): void {
  for (let at: usize = 0; at < ROW; at += 16) {
    const sum = i16x8.add_sat_s(i16x8.add_sat_s(v128.load(a + at), v128.load(b + at)), v128.load(c + at));
    v128.store(to + at, i16x8.max_s(sum, i16x8.splat(0)));
  }
}

/**
 * Gives each of `rows` rows of `output` the sum of the 32 cues of the rows before it, or with a negative `step` of those
 * after it. With each row, the sum fades by `fade` 32,768ths.
 */
export function fadeCues(cues: usize, output: usize, rows: usize, step: isize, fade: i16): void {
  const factor = i16x8.splat(fade);
  const quarter = i16x8.splat(8192);
  for (let lane: usize = 0; lane < 64; lane += 16) {
    let sum = i16x8.splat(0);
    for (let row: usize = 0, at = lane; row < rows; row++, at += step) {
      v128.store(output + at, sum);
      sum = i16x8.add_sat_s(i16x8.q15mulr_sat_s(sum, factor), i16x8.q15mulr_sat_s(v128.load(cues + at), quarter));
    }
  }
}

/** The number of the one output among a row's first twelve that is within `margin` of the greatest, or -1 if several are. */
export function leader(row: usize, margin: i16): i32 {
  const low = v128.load(row);
  const high = v128.load64_splat(row, 16);
  let best = i16x8.max_s(low, high);
  best = i16x8.max_s(best, i32x4.shuffle(best, best, 2, 3, 0, 1));
  best = i16x8.max_s(best, i32x4.shuffle(best, best, 1, 0, 3, 2));
  best = i16x8.max_s(best, i16x8.shuffle(best, best, 1, 0, 3, 2, 5, 4, 7, 6));
  const least = i16x8.sub_sat_s(best, i16x8.splat(margin));
  const near = i16x8.bitmask(i16x8.ge_s(low, least)) | ((i16x8.bitmask(i16x8.ge_s(high, least)) & 15) << 8);
  return popcnt(near) === 1 ? ctz(near) : -1;
}

/**
 * Multiplies the first `width` numbers of each row of `input`, and of its other taps `tapStep` bytes apart, by a layer's
 * weights.
 * It works on three rows and eight outputs at a time, so that each load feeds several products.
 * `ending` says what becomes of the result: 0 stores it, 1 stores its positive part, and 2 adds it to `output`.
 */
export function layer(
  input: usize,
  width: usize,
  taps: usize,
  tapStep: usize,
  output: usize,
  outputs: usize,
  rows: usize,
  biases: usize,
  ending: i32,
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
      let weight = biases + 4 * outputs + 2 * column * taps * width;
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
        } while ((at += 4) < first + 2 * width);
      }
      const to = output + row + 2 * column;
      finish(to, a0, a1, ending);
      finish(to + ROW, b0, b1, ending);
      finish(to + 2 * ROW, c0, c1, ending);
    }
  }
}

function finish(to: usize, low: v128, high: v128, ending: i32): void {
  const sums = i16x8.narrow_i32x4_s(i32x4.shr_s(low, 12), i32x4.shr_s(high, 12));
  if (ending === 0) v128.store(to, sums);
  else v128.store(to, ending === 1 ? i16x8.max_s(sums, i16x8.splat(0)) : i16x8.add_sat_s(sums, v128.load(to)));
}
