import type { Finding } from '../scanner-types';
import { Gap, type Token } from '../text/tokens';

/** More letters than a name or two has. */
const SHORT_RUN = 40;

export class UnreadableScriptError extends Error {
  override readonly name = 'UnreadableScriptError';

  constructor() {
    super(
      'The text is mostly in a script that the detector cannot read, so names in it would be missed. It reads Latin, ' +
        'Cyrillic, Chinese and Japanese. To take only what has a shape, such as emails and numbers, set policy.unreadable to "allow".',
    );
  }
}

/** Counts the letters that the model can and cannot read. */
export class Legibility {
  private readable = 0;
  private unreadable = 0;

  get isMostlyUnreadable(): boolean {
    return this.unreadable > Math.max(SHORT_RUN, this.readable);
  }

  /** Gives each run of words in an unknown script as a name, since nothing shows that it is not one. */
  runsIn(tokens: readonly Token[]): Finding[] {
    const runs: Finding[] = [];
    for (let index = 0; index < tokens.length; index++) {
      const { word, start, end, gap } = tokens[index]!;
      if (!word.isUnreadable) {
        if (!word.isSymbol && !word.hasDigit) this.readable += word.text.length;
        continue;
      }
      this.unreadable += end - start;
      if (gap <= Gap.Space && tokens[index - 1]?.word.isUnreadable) runs.at(-1)!.end = end;
      else runs.push({ type: 'PERSON', start, end, score: 0.45, reason: 'unreadable script' });
    }
    return runs;
  }
}
