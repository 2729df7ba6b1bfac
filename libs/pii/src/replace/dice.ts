/** Gives the dice for a value, or for a word of one. */
export type DiceFor = (seed: string) => Dice;

/** Choices that look random but follow from a keyed digest, so that every process makes the same ones. */
export class Dice {
  private bytes: Buffer = Buffer.alloc(0);
  private used = 0;
  private round = 0;

  constructor(private readonly digest: (round: number) => Buffer) {}

  /** From `least` to `most`, both included. */
  between(least: number, most: number): number {
    if (this.used === this.bytes.length) [this.bytes, this.used] = [this.digest(this.round++), 0];
    const value = this.bytes.readUInt32BE(this.used);
    this.used += 4;
    return least + (value % (most - least + 1));
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.between(0, items.length - 1)]!;
  }

  /** A key for something else that must follow from the same seed. */
  secret(): string {
    return this.digest(this.round++).toString('base64', 0, 18);
  }
}
