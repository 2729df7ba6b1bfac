import type { Finding, Passage, Scanner } from '@blotter/pii';
import type { About } from '../format.js';
import type { EditableText, Range } from './editable-text.js';
import { type FoundValues, isLoneWord } from './found-values.js';

// Most files fit the first batch, so the detector sees all of them at once. Later ones are small enough to die young.
const FIRST_BATCH = { characters: 1_000_000, fields: 40_000 };
const LATER_BATCHES = { characters: 100_000, fields: 1_000 };
const PASSAGE_CHARACTERS = 100_000;
const SURE = 0.5;
const NO_CONTEXT = [undefined];

export interface Field extends About {
  content: EditableText;
}

interface Entry {
  field: Field;
  number: number;
  findings: Finding[];
  /** Whether all of its passages have been asked about. */
  isComplete: boolean;
  firstBatch: number;
}

/** Who wants a passage's findings: those within a range of the field's text, where the passage begins at `offset`. */
interface Asker extends Range {
  entry: Entry;
  offset: number;
}

interface Question extends Passage {
  askers: Asker[];
}

/** Shows a file's text to the detector in batches, and searches it for every value found so far. */
export class Inspector {
  private entries: Entry[] = [];
  /** By context and text, since keys and cells repeat. */
  private questions = new Map<string, Question>();
  private characters = 0;
  private batches = 0;
  private fields = 0;

  constructor(
    private readonly values: FoundValues,
    /** `number` counts the fields in the order in which they were added. */
    private readonly report: (field: Field, findings: Finding[], number: number) => void,
    /** With none, text is only searched. */
    private readonly scanner?: Pick<Scanner, 'find'>,
  ) {}

  /** Whether some text was inspected before the detector had seen the rest. */
  get tookSeveralBatches(): boolean {
    return this.batches > 1;
  }

  add(field: Field): void {
    const { text } = field.content;
    if (!/[\p{L}\p{N}]/u.test(text)) return;
    const entry: Entry = {
      field,
      number: this.fields++,
      findings: [],
      isComplete: false,
      firstBatch: this.batches + 1,
    };
    if (!this.scanner) return this.settle(entry);
    this.entries.push(entry);
    // These come first, since a label says more about a value than the text that happens to stand before it.
    for (const { start, end, before = '', after = '', contexts = field.contexts } of field.rereadings ?? []) {
      this.ask(before + text.slice(start, end) + after, contexts, { entry, offset: start - before.length, start, end });
    }
    for (let offset = 0; offset < text.length && !field.searchOnly;) {
      const end = passageEnd(text, offset);
      this.ask(text.slice(offset, end), field.contexts, { entry, offset, start: offset, end });
      offset = end;
      if (offset < text.length && this.isFull) this.flush();
    }
    entry.isComplete = true;
    if (this.isFull) this.flush();
  }

  flush(): void {
    const questions = [...this.questions.values()];
    const answers = this.scanner?.find(questions.map(({ text, context }) => ({ text, context }))) ?? [];
    this.batches++;
    answers.forEach((findings, index) => {
      const { text, askers } = questions[index]!;
      for (const { type, start, end, score } of findings) {
        this.learn(type, text.slice(start, end), score);
        for (const { entry, offset, start: from, end: to } of askers) {
          const own = { type, start: Math.max(start + offset, from), end: Math.min(end + offset, to), score };
          if (own.start < own.end) entry.findings.push(own);
        }
      }
    });
    for (const entry of this.entries) if (entry.isComplete) this.settle(entry);
    this.entries = this.entries.filter((entry) => !entry.isComplete);
    this.questions = new Map();
    this.characters = 0;
  }

  private get isFull(): boolean {
    const { characters, fields } = this.batches === 0 ? FIRST_BATCH : LATER_BATCHES;
    return this.characters >= characters || this.entries.length >= fields;
  }

  private ask(text: string, contexts: Field['contexts'], asker: Asker): void {
    for (const context of contexts?.length ? contexts : NO_CONTEXT) {
      const key = `${context ?? ''}\0${text}`;
      const asked = this.questions.get(key);
      if (asked) asked.askers.push(asker);
      else this.questions.set(key, { text, context, askers: [asker] });
      this.characters += text.length;
    }
  }

  private learn(type: string, value: string, score: number): void {
    // One slip of the detector should not spread through the file.
    if (score < SURE && /^[\p{L}\s]+$/u.test(value)) return;
    this.values.add(type, value);
    // The detector carries a surname forwards, but cannot go back to earlier batches.
    const surname = type === 'PERSON' && this.tookSeveralBatches && /\s(\p{Lu}\p{L}+)$/u.exec(value)?.[1];
    if (surname) this.values.add(type, surname);
  }

  private settle({ field, number, findings, firstBatch }: Entry): void {
    const { text } = field.content;
    const wasJudged = this.scanner && firstBatch === this.batches && !field.searchOnly;
    const known = this.values.search(text, !field.searchOnly).filter((hit) => {
      // The detector knows this word too. If it leaves it in plain prose, the policy or the sentence says why.
      const isLeft =
        wasJudged && isProseWord(text, hit) && !findings.some((f) => f.start < hit.end && hit.start < f.end);
      if (isLeft) this.values.excuse(text.slice(hit.start, hit.end));
      return !isLeft;
    });
    if (findings.length + known.length > 0) this.report(field, merge(findings.concat(known)), number);
  }
}

function isProseWord(text: string, { start, end }: Finding): boolean {
  return (
    isLoneWord(text.slice(start, end)) &&
    /^\s?$/.test(text.charAt(start - 1)) &&
    /^[,.;:!?]?(?:\s|$)/.test(text.slice(end, end + 2))
  );
}

/** Cuts long text where a value is least likely to straddle the cut. */
function passageEnd(text: string, start: number): number {
  const end = start + PASSAGE_CHARACTERS;
  if (end >= text.length) return text.length;
  const tailStart = end - PASSAGE_CHARACTERS / 10;
  const tail = text.slice(tailStart, end);
  for (const boundary of ['\n\n', '\n\r\n', '.\n', '.\r\n', '\n', '. ', ' ', ',']) {
    const at = tail.lastIndexOf(boundary);
    if (at >= 0) return tailStart + at + boundary.length;
  }
  return end;
}

/** Puts findings in order. Those that overlap become one, of the first one's type. */
function merge(findings: Finding[]): Finding[] {
  const merged: Finding[] = [];
  for (const finding of findings.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (last && finding.start < last.end) last.end = Math.max(last.end, finding.end);
    else merged.push(finding);
  }
  return merged;
}
