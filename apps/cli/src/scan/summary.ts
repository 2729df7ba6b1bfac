import type { FileResult } from './file-scanner';
import type { Mode } from './options';

/** Tells on standard error what became of each file, and at the end of all. */
export class Summary {
  files = 0;
  private readonly leftOut: string[] = [];
  private readonly counts: Record<string, number> = {};
  /** The policy's fields that no file has had so far. */
  private unmatched?: string[];

  constructor(private readonly mode: Mode) {}

  add(path: string, { counts, removed, name, folders, unmatchedFields }: FileResult, written?: string): void {
    this.files++;
    for (const [type, count] of Object.entries(counts)) this.counts[type] = (this.counts[type] ?? 0) + count;
    this.unmatched = unmatchedFields.filter((field) => this.unmatched?.includes(field) ?? true);
    if (this.mode === 'detect') return;
    const isRenamed = written && [...folders, name].some(({ original, wanted }) => original !== wanted);
    const notes = [
      this.told(counts),
      removed.length > 0 && `removed ${removed.join(', ')}`,
      isRenamed && `written as ${written}`,
    ];
    console.error(`${path}: ${notes.filter(Boolean).join('; ')}`);
  }

  leaveOut(path: string, cause: string): void {
    this.files++;
    this.leftOut.push(path);
    console.error(`blotter: ${path}: ${cause}`);
    process.exitCode = 1;
  }

  /** Gives the policy's fields that matched nothing. */
  end(): string[] {
    if (this.files > 1) {
      console.error(`${this.files - this.leftOut.length} of ${this.files} files done: ${this.told(this.counts)}`);
      if (this.leftOut.length > 0) console.error(['Left out:', ...this.leftOut].join('\n  '));
    }
    return this.unmatched ?? [];
  }

  private told(counts: Record<string, number>): string {
    const found = Object.entries(counts).map(([type, count]) => `${count} ${type}`);
    return found.length > 0 ? `${this.mode === 'detect' ? 'found' : 'replaced'} ${found.join(', ')}` : 'found nothing';
  }
}
