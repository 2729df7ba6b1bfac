import {
  endOfPiece,
  type Fields,
  type Finding,
  type KnownValues,
  moved,
  notWithin,
  openingAfter,
  type Passage,
  repeatsIn,
  type Scanner,
  SURE,
} from '@blotter/pii';
import type { About } from '../format.js';
import type { EditableText, Range } from './editable-text.js';

// Most files fit the first batch, so the detector sees all of them at once. Later ones are small enough to die young.
const FIRST_BATCH = { characters: 1_000_000, fields: 40_000 };
const LATER_BATCHES = { characters: 100_000, fields: 1_000 };
const PASSAGE_CHARACTERS = 100_000;
/** Raw text is full of short numbers and words, so only longer values are looked for in it. */
const WORTH_SEARCHING = /^(?!.*\d)(?:\P{L}*\p{L}){4}|(?:[\p{L}\p{N}][^\p{L}\p{N}]*){7}|\p{Lo}{2}/u;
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
  /** How many entries are left from the last batch. */
  private waiting = 0;

  constructor(
    private readonly values: KnownValues,
    /** `number` counts the fields in the order in which they were added. */
    private readonly report: (field: Field, findings: Finding[], number: number) => void,
    /** With none, text is only searched. */
    private readonly scanner?: Scanner,
    private readonly rules: Fields | undefined = scanner?.fields,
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
    if (!field.isHeading) this.rules?.see(field.field, text);
    if (this.rules?.isKept(field.field, text)) return;
    if (!this.scanner) return this.settle(entry);
    this.entries.push(entry);
    // These come first, since a label says more about a value than the text that happens to stand before it.
    for (const { start, end, before = '', after = '', contexts = field.contexts } of field.rereadings ?? []) {
      this.ask({ text: before + text.slice(start, end) + after }, contexts, {
        entry,
        offset: start - before.length,
        start,
        end,
      });
    }
    for (const { passage, start, end } of field.searchOnly ? [] : piecesOf(field)) {
      this.ask(passage, field.contexts, { entry, offset: start, start, end });
      if (end < text.length && this.isFull) this.flush(true);
    }
    entry.isComplete = true;
    if (this.isFull) this.flush(true);
  }

  flush(hasMore = false): void {
    const questions = [...this.questions.values()];
    const answers = this.scanner?.find(questions) ?? [];
    this.batches++;
    answers.forEach((findings, index) => {
      const { text, askers } = questions[index]!;
      for (const finding of findings) {
        const { start, end, score } = finding;
        const value = text.slice(start, end);
        if (score >= SURE && !finding.action && WORTH_SEARCHING.test(value)) this.values.learn(value, finding);
        for (const { entry, offset, start: from, end: to } of askers) {
          const own = moved(finding, Math.max(start + offset, from), Math.min(end + offset, to));
          if (own.start < own.end) entry.findings.push(own);
        }
      }
    });
    for (const name of this.scanner?.sparedNames ?? []) this.values.shield(name);
    // A record's subject may stand after its other fields, and so in the next batch.
    const waits = ({ isComplete, firstBatch, field }: Entry) =>
      !isComplete || (hasMore && firstBatch === this.batches && this.rules?.awaitsSubject(field.field));
    const { entries } = this;
    this.entries = [];
    for (const entry of entries) {
      if (waits(entry)) this.entries.push(entry);
      else this.settle(entry);
    }
    this.waiting = this.entries.length;
    this.questions = new Map();
    this.characters = 0;
  }

  private get isFull(): boolean {
    const { characters, fields } = this.batches === 0 ? FIRST_BATCH : LATER_BATCHES;
    return this.characters >= characters || this.entries.length - this.waiting >= fields;
  }

  private ask({ text, before, after, isHeading, opening }: Passage, contexts: Field['contexts'], asker: Asker): void {
    for (const context of contexts?.length ? contexts : NO_CONTEXT) {
      const key = `${context ?? ''}\0${isHeading ? '\0' : ''}${before ?? opening ?? ''}${after ?? ''}\0${text}`;
      const asked = this.questions.get(key);
      if (asked) asked.askers.push(asker);
      else this.questions.set(key, { text, context, before, after, isHeading, opening, askers: [asker] });
      this.characters += text.length;
    }
  }

  private settle({ field, number, findings, firstBatch }: Entry): void {
    const { text } = field.content;
    const own = merge(findings);
    const wasJudged = this.scanner && firstBatch === this.batches && !field.searchOnly;
    const repeats = this.repeatsIn(field, own).filter((repeat) => {
      // The detector knows this word too. If it leaves it in plain prose, the policy or the sentence says why.
      const isLeft = wasJudged && isProseWord(text, repeat);
      if (isLeft) this.values.excuse(text.slice(repeat.start, repeat.end));
      return !isLeft;
    });
    const all = repeats.length > 0 ? merge(own.concat(repeats)) : own;
    const ruled =
      this.scanner && this.rules && !field.isHeading && !field.searchOnly
        ? this.rules.apply(field.field, text, all)
        : all;
    // What only its field gives away, such as a FHIR id, may also stand in free text and in the file's name.
    for (const finding of ruled === all ? [] : ruled) {
      const value = text.slice(finding.start, finding.end);
      if (finding.score === 1 && !finding.action && WORTH_SEARCHING.test(value)) this.values.learn(value, finding);
    }
    if (ruled.length > 0) this.report(field, ruled, number);
  }

  /** The known values that no finding holds. Only the pieces that seem to have one are searched with their structure. */
  private repeatsIn(field: Field, findings: Finding[]): Finding[] {
    const { text } = field.content;
    const hits = notWithin(this.values.find(text), findings);
    if (field.searchOnly) return hits.filter(({ start, end }) => !LONE_WORD.test(text.slice(start, end)));
    const repeats: Finding[] = [];
    let next = 0;
    for (const { passage, start, end } of hits.length > 0 ? piecesOf(field) : []) {
      const first = next;
      while (next < hits.length && hits[next]!.start < end) next++;
      if (first === next) continue;
      const found = repeatsIn({ ...passage, context: field.contexts?.[0] }, this.values, this.rules);
      for (const each of found) repeats.push(moved(each, each.start + start, each.end + start));
      if (hits[next - 1]!.end > end) repeats.push(hits[next - 1]!);
    }
    return notWithin(merge(repeats), findings);
  }
}

function* piecesOf({ content: { text }, before, after, isHeading }: Field): Generator<Range & { passage: Passage }> {
  let opening: string | undefined;
  for (let start = 0; start < text.length;) {
    const end = endOfPiece(text, start, PASSAGE_CHARACTERS);
    const passage = { text: text.slice(start, end), before: start ? undefined : before, after, isHeading, opening };
    yield { passage, start, end };
    if (end < text.length) opening = openingAfter(passage);
    start = end;
  }
}

const LONE_WORD = /^[\p{Ll}\p{Lu}\p{M}]+$/u;

function isProseWord(text: string, { start, end }: Finding): boolean {
  return (
    LONE_WORD.test(text.slice(start, end)) &&
    /^\s?$/.test(text.charAt(start - 1)) &&
    /^[,.;:!?]?(?:\s|$)/.test(text.slice(end, end + 2))
  );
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
