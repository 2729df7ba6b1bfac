import type { Policy } from '@blotter/policy';
import { judgeColumn } from './decide/columns';
import { DayOrder } from './decide/day-order';
import { Decider, type Reading, type ScannerOptions } from './decide/decider';
import { Fields } from './decide/fields';
import { settle } from './decide/overlaps';
import { Legibility, UnreadableScriptError } from './decide/unreadable';
import { Reader } from './reader';
import type { Finding, Passage, Remembered, Scanner } from './scanner-types';
import { partsOf, placed, type Part } from './structure';
import { hasLetterOrDigit } from './text/characters';
import { normalize } from './text/normalize';

/** Changes whenever the same input could give other findings. */
export const DETECTOR_VERSION = '2.0.0';

/** Loads the model and compiles the patterns, which the first scan would otherwise wait for. */
export function loadModel(): void {
  const sample = `Name: Ana Ruiz, 34 years old, born 3 May 1980, ana@example.com, @ana, www.example.com, +1 415 555 0142,
    (415) 555-0142, SSN 219-09-9999, is at 12 Main St, Salem, OR 97301 on Monday at 10:30:00.`;
  // V8 compiles a pattern at once for text of 1,000 characters, and anew for text beyond Latin-1.
  for (const text of [sample, `${sample}…`]) createScanner().find([{ text: text.padEnd(1000) }]);
}

export function createScanner(policy: Policy = {}, options: ScannerOptions = {}): TaskScanner {
  return new TaskScanner(policy, options);
}

/** Takes each passage through the stages: structure, then tokens with shapes, labels and the model, then the decision. */
export class TaskScanner implements Scanner {
  readonly fields: Fields;
  private readonly reader: Reader;
  private readonly decider: Decider;
  private readonly dayOrder = new DayOrder();

  constructor(
    private readonly policy: Policy,
    options: ScannerOptions,
  ) {
    this.fields = new Fields(policy);
    this.reader = new Reader(policy);
    this.decider = new Decider(policy, options);
  }

  get sparedNames(): ReadonlySet<string> | undefined {
    return this.decider.sparedNames;
  }

  /** The values that were surely found, for the sender's next message. Of many, credentials and then the first ones. */
  memory(): Remembered[] {
    return this.decider.memory();
  }

  /** The names in the policy's `fields` and `subject` that nothing has matched so far. */
  unmatchedFields(): string[] {
    return this.fields.unmatched();
  }

  find(passages: readonly Passage[]): Finding[][] {
    const structures: (Part[] | undefined)[] = [];
    const plain: Passage[] = [];
    for (const passage of passages) {
      // A field rule takes a whole value, whatever is inside it.
      const parts = this.fields.ruleAt(passage.field) ? undefined : partsOf(passage);
      structures.push(parts);
      if (parts) for (const part of parts) plain.push(part);
      else plain.push(passage);
    }
    const readings = this.readAll(plain);
    let next = 0;
    const found = structures.map((parts, index) => {
      if (!parts) return this.resultOf(plain[next]!, readings[next++]!);
      const findings: Finding[] = [];
      for (const part of parts)
        for (const finding of this.resultOf(part, readings[next++]!)) findings.push(placed(finding, part));
      return settle(
        passages[index]!.text,
        findings.filter(({ start, end }) => start < end),
      );
    });
    this.dayOrder.tell(passages, found);
    return found;
  }

  private resultOf({ field, text, isHeading }: Passage, reading: Reading): Finding[] {
    const findings = (reading.result ??= this.decider.finish(reading));
    return isHeading ? findings : this.fields.apply(field, text, findings);
  }

  private readAll(passages: readonly Passage[]): Reading[] {
    const legibility = new Legibility();
    const readings =
      passages.length === 1 ? [this.read(passages[0]!, legibility)] : this.readColumns(passages, legibility);
    if (legibility.isMostlyUnreadable && this.policy.unreadable !== 'allow') throw new UnreadableScriptError();
    for (const { field, text, isHeading } of passages) if (!isHeading) this.fields.see(field, text);
    this.decider.decide(passages.length === 1 ? readings : [...new Set(readings)], !legibility.isMostlyUnreadable);
    return readings;
  }

  /** Keys and cells that repeat are read once. Then each column is judged as a whole. */
  private readColumns(passages: readonly Passage[], legibility: Legibility): Reading[] {
    const groups = new Map<string, Map<string, Reading>>();
    const readings = passages.map((passage) => {
      const { text, context = '', before, after, isHeading, field } = passage;
      if (before ?? after ?? this.fields.isKept(field, text)) return this.read(passage, legibility);
      const name = isHeading ? `\0${context}` : context;
      if (!groups.has(name)) groups.set(name, new Map());
      const group = groups.get(name)!;
      if (!group.has(text)) group.set(text, this.read(passage, legibility));
      return group.get(text)!;
    });
    for (const [name, cells] of groups) if (name && !name.startsWith('\0')) judgeColumn([...cells.values()]);
    return readings;
  }

  private read(passage: Passage, legibility: Legibility): Reading {
    const { text, toSource } = normalize(passage.text);
    const isKept = this.fields.isKept(passage.field, passage.text);
    const { findings, unreadable } =
      !isKept && hasLetterOrDigit(text)
        ? this.reader.read(text, passage, legibility)
        : { findings: [], unreadable: [] };
    return { passage, text, toSource, findings, unreadable, result: isKept ? [] : undefined };
  }
}
