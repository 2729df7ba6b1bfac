import type { Policy } from '@blotter/policy';
import { judgeColumn } from './decide/columns';
import { NAME_TYPES } from './decide/guesses';
import { KnownValues } from './decide/known-values';
import { notWithin, settle, without } from './decide/overlaps';
import { findEarlierReplacements, PolicyMatchers } from './decide/policy-matchers';
import { mayRepeatIn } from './decide/repeats';
import { Legibility, UnreadableScriptError } from './decide/unreadable';
import { Reader } from './reading';
import type { Finding, Passage, Remembered, Scanner } from './scanner-types';
import { partsOf, placed } from './structure';
import { syntaxInFragment } from './structure/json-syntax';
import { detached, hasLetterOrDigit } from './text/characters';
import { normalize } from './text/normalize';
import type { View } from './text/rewrite';

/** Changes whenever the same input could give other findings. */
export const DETECTOR_VERSION = '2.0.0';

/** Bounds what a task leaves for the next of its conversation. */
const MAX_REMEMBERED = 200;

/** Loads the model and compiles the patterns, which the first scan would otherwise wait for. */
export function loadModel(): void {
  const sample = `Name: Ana Ruiz, 34 years old, born 3 May 1980, ana@example.com, @ana, www.example.com, +1 415 555 0142,
    (415) 555-0142, SSN 219-09-9999, is at 12 Main St, Salem, OR 97301 on Monday at 10:30:00.`;
  // V8 compiles a pattern at once for text of 1,000 characters, and anew for text beyond Latin-1.
  for (const text of [sample, `${sample}…`]) createScanner().find([{ text: text.padEnd(1000) }]);
}

/** @param remembered What earlier tasks of the conversation found. */
export function createScanner(
  policy: Policy = {},
  { remembered = [] }: { remembered?: readonly Remembered[] } = {},
): TaskScanner {
  return new TaskScanner(policy, remembered);
}

/** One list is mostly empty, and `concat` is slow to see that. */
const joined = (a: Finding[], b: Finding[]) => (!a.length ? b : !b.length ? a : a.concat(b));

/** A passage after its first reading. Offsets are those of the normalized text. */
interface Reading extends View {
  passage: Passage;
  findings: Finding[];
  unreadable: Finding[];
  result?: Finding[];
}

export class TaskScanner implements Scanner {
  private readonly known = new KnownValues();
  private readonly learned: Remembered[] = [];
  private readonly legibility = new Legibility();
  private readonly matchers: PolicyMatchers;
  private readonly reader: Reader;

  constructor(
    private readonly policy: Policy,
    remembered: readonly Remembered[],
  ) {
    this.matchers = new PolicyMatchers(policy);
    this.reader = new Reader(policy);
    for (const { type, value } of remembered)
      if (this.reader.isRedacted(type)) this.known.learn(value, { type, score: 0.8 });
  }

  /** The values that were surely found, for the sender's next message. Of many, credentials and then the first ones. */
  memory(): Remembered[] {
    return this.learned.slice(0, MAX_REMEMBERED);
  }

  find(passages: readonly Passage[]): Finding[][] {
    const structures = passages.map((passage) => partsOf(passage));
    const plain =
      passages.length === 1 && !structures[0]
        ? passages
        : structures.flatMap((parts, index) => parts ?? passages[index]!);
    const readings = this.readAll(plain);
    let next = 0;
    const nextResult = () => {
      const reading = readings[next++]!;
      return (reading.result ??= this.finish(reading));
    };
    return structures.map((parts, index) => {
      if (!parts) return nextResult();
      const findings: Finding[] = [];
      for (const part of parts) for (const finding of nextResult()) findings.push(placed(finding, part));
      return settle(
        passages[index]!.text,
        findings.filter(({ start, end }) => start < end),
      );
    });
  }

  /** Reads each passage by itself and then with its column, and learns the values. Keys and cells that repeat are read once. */
  private readAll(passages: readonly Passage[]): Reading[] {
    const seen = new Map<string, Reading>();
    const columns = new Map<string, Reading[]>();
    const readings = passages.map((passage) => {
      if (passages.length === 1) return this.read(passage);
      const { text, context = '', before = '', after = '', isHeading } = passage;
      const key = `${Number(!!isHeading)}${context.length},${before.length},${after.length}:${context}${before}${after}${text}`;
      if (seen.has(key)) return seen.get(key)!;
      const reading = this.read(passage);
      seen.set(key, reading);
      if (context && !isHeading) (columns.get(context) ?? columns.set(context, []).get(context)!).push(reading);
      return reading;
    });
    if (this.legibility.isMostlyUnreadable && this.policy.unreadable !== 'allow') throw new UnreadableScriptError();
    for (const cells of columns.values()) judgeColumn(cells);
    const distinct = passages.length === 1 ? readings : [...seen.values()];
    for (const reading of distinct) this.applyPolicy(reading);
    // A value has the type that it is first learned with, and a sure label or shape knows that best.
    for (const reading of distinct) this.learn(reading, true);
    for (const reading of distinct) this.learn(reading, false);
    return readings;
  }

  private read(passage: Passage): Reading {
    const { text, toSource } = normalize(passage.text);
    const { findings, unreadable } = hasLetterOrDigit(text)
      ? this.reader.read(text, passage, this.legibility)
      : { findings: [], unreadable: [] };
    return { passage, text, toSource, findings, unreadable };
  }

  private applyPolicy(reading: Reading): void {
    const { text } = reading;
    const unreadable = this.legibility.isMostlyUnreadable ? [] : reading.unreadable;
    const claims = joined(joined(this.matchers.findPatterns(text), reading.findings), unreadable);
    // A kept email address shields the name in it. A guess at a kept place, or a kept link, must not shield a known person.
    reading.findings = this.withoutExempt(text, settle(text, claims)).filter(
      (each) => this.isRedacted(each) || !(NAME_TYPES.has(each.type) || each.type === 'URL'),
    );
  }

  private learn({ text, findings }: Reading, byRule: boolean): void {
    for (const finding of findings) {
      if (byRule !== (finding.reason !== 'model' && finding.score > 0.8) || !this.isRedacted(finding)) continue;
      const { type, start, end } = finding;
      const value = text.slice(start, end);
      if (!this.known.learn(value, finding)) continue;
      const isCredential = type === 'PASSWORD' || type === 'SECRET';
      if (this.learned.length >= MAX_REMEMBERED && !isCredential) continue;
      this.learned[isCredential ? 'unshift' : 'push']({ type, value: detached(value) });
      if (this.learned.length > MAX_REMEMBERED) this.learned.pop();
    }
  }

  /** Adds the values that were found elsewhere, and applies the rest of the policy. */
  private finish({ passage, text, toSource, findings }: Reading): Finding[] {
    const isFilled = findings[0]?.start === 0 && findings[0].end === text.length;
    const repeats = isFilled ? [] : this.known.find(text).filter((repeat) => mayRepeatIn(passage, text, repeat));
    const found = settle(text, joined(findings, this.withoutExempt(text, notWithin(repeats, findings)))).filter(
      this.isRedacted,
    );
    const always = without(text, this.matchers.findAlways(text), findEarlierReplacements(text));
    const inSource = settle(text, joined(found, always.filter(this.isRedacted))).map((finding) => {
      const { start, end } = toSource(finding);
      return {
        type: this.typeOf(text, finding),
        start,
        end,
        score: Math.round(finding.score * 100) / 100,
        reason: finding.reason,
        syntax: syntaxInFragment(text, finding),
      };
    });
    const source = passage.text;
    if (source === text) return settle(source, inSource);
    // A pattern may be written for the very characters that normalizing changes.
    const literal = this.withoutExempt(source, settle(source, this.matchers.findPatterns(source)));
    return settle(source, literal.filter(this.isRedacted).concat(inSource));
  }

  private readonly isRedacted = ({ type }: Finding) => this.reader.isRedacted(type);

  /** One value may be taken for a person here and a place there. A token needs one type for one value. */
  private typeOf(text: string, { type, start, end }: Finding): string {
    return this.known.typeOf(text.slice(start, end)) ?? type;
  }

  /** A `never` term is cut out of a name. An identifier, such as an email address, is spared only as a whole. */
  private withoutExempt(text: string, findings: Finding[]): Finding[] {
    if (!findings.length) return findings;
    const never = this.matchers.findNever(text);
    const rest = without(text, findings, findEarlierReplacements(text));
    if (!never.length) return rest;
    const outside = without(text, rest, never);
    let next = 0;
    return rest.flatMap((finding) => {
      const first = next;
      while (next < outside.length && outside[next]!.start < finding.end) next++;
      return NAME_TYPES.has(finding.type) || first === next ? outside.slice(first, next) : [finding];
    });
  }
}
