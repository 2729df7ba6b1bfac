import { hash } from 'node:crypto';

const ROUNDS = [0, 1, 2, 3, 4, 5, 6, 7];

/**
 * Puts the numbers below `size` on a ring, in an order that follows from `secret`, and gives those after `start`.
 * Within any set, each number has a successor of its own and none is its own, so stand-ins are distinct with no memory.
 * @param size Under 2^400.
 */
export function* successors(start: bigint, size: bigint, secret: string): Generator<bigint> {
  // A Feistel network orders the cells of a square. The few cells past `size` are skipped.
  const side = BigInt(Math.ceil(Math.sqrt(Number(size)) * (1 + 1e-9)));
  const digits = side.toString(16).length + 8;
  const mix = (round: number, half: bigint) =>
    BigInt(`0x${hash('sha256', `${secret}:${round}:${half}`).slice(0, digits)}`) % side;

  let [left, right] = [start / side, start % side];
  for (const round of ROUNDS) [left, right] = [right, (left + mix(round, right)) % side];
  const position = left * side + right;

  for (let step = 1n; step < side * side; step++) {
    const next = (position + step) % (side * side);
    [left, right] = [next / side, next % side];
    for (const round of ROUNDS.toReversed()) [left, right] = [(right - mix(round, left) + side) % side, left];
    if (left * side + right < size) yield left * side + right;
  }
}
