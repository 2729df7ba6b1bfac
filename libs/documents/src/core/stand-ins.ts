import { PackedStrings } from './packed.js';

/** The words that replacements have put into a file. With made-up values there are as many as there were findings. */
export class StandIns {
  private readonly texts = new PackedStrings();
  private readonly lastOfType = new Map<string, string>();

  add(type: string, replacement: string): void {
    // The rest of a token is random.
    const text = replacement.startsWith(`[${type}_`) ? type : replacement;
    if (text === this.lastOfType.get(type) || !/[\p{L}\p{N}]/u.test(text)) return;
    this.lastOfType.set(type, text);
    this.texts.push(text);
  }

  *[Symbol.iterator](): Generator<string> {
    for (let index = 0; index < this.texts.length; index++) yield this.texts.at(index);
  }
}
