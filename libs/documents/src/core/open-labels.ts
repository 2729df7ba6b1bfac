import { labelOfCell } from '@blotter/pii';
import type { About } from '../format.js';

const MAX_LENGTH = 40;
const MAX_CANDIDATES = 20_000;
const OPEN_COLON = /[:：] *(?=$|\t)/gm;

/** The labels in a file that no value follows. A picture may stand in its place. */
export class OpenLabels {
  /** Most files have no such picture, so these are judged only when one asks. */
  private readonly candidates = new Set<string>();
  private readonly byKind = new Map<string, string>();

  see(text: string, { contexts = [], place }: About): void {
    if (this.candidates.size >= MAX_CANDIDATES) return;
    const lines = place?.page || place?.part ? text.split(/[\n\t]/) : [text];
    for (const line of [...lines, ...contexts]) this.add(line);
    for (const { index } of text.matchAll(OPEN_COLON)) {
      const [line = ''] = /.*$/.exec(text.slice(Math.max(0, index - 2 * MAX_LENGTH), index)) ?? [];
      for (const clause of line.split(/[:：.\t]/)) this.add(clause);
    }
  }

  /** One for each kind of value. */
  get all(): string[] {
    for (const candidate of this.candidates) {
      const label = labelOfCell(candidate);
      if (label && !label.isWeak && !this.byKind.has(label.kind)) this.byKind.set(label.kind, candidate);
    }
    this.candidates.clear();
    return [...this.byKind.values()];
  }

  private add(text: string): void {
    if (text.length <= MAX_LENGTH && !/\d/.test(text)) this.candidates.add(text.trim());
  }
}
