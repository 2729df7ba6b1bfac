import { actionFor, type Policy } from '@blotter/policy';
import { moved } from '../finding';
import type { Finding, Passage, Remembered } from '../scanner-types';
import { outsideUuids } from '../shapes/uuids';
import { syntaxInFragment } from '../structure/json-syntax';
import { detached } from '../text/characters';
import type { View } from '../text/rewrite';
import { NAME_TYPES } from './guesses';
import { KeptPeople } from './kept-people';
import { KnownValues } from './known-values';
import { notWithin, settle, without } from './overlaps';
import { findEarlierReplacements, PolicyMatchers } from './policy-matchers';
import { underPreset } from './presets';
import { mayRepeatIn } from './repeats';

/** Bounds what a task leaves for the next of its conversation. */
const MAX_REMEMBERED = 200;

/** A passage after its first reading. Offsets are those of the normalized text. */
export interface Reading extends View {
  passage: Passage;
  findings: Finding[];
  /** Runs of words in a script that the model cannot read. */
  unreadable: Finding[];
  result: Finding[] | undefined;
}

export interface ScannerOptions {
  /** What earlier tasks of the conversation found. */
  remembered?: readonly Remembered[];
  /** Values that many scanners look for, and whose types they all use. It is only read. */
  shared?: KnownValues;
  /** Is told each value that the scanner will look for again. */
  onLearn?: (learned: Remembered) => void;
  /** For endless input: the latest so many values are looked for, and up to as many older ones. */
  maxKnown?: number;
}

/** One list is mostly empty, and `concat` is slow to see that. */
const joined = (a: Finding[], b: Finding[]) => (!a.length ? b : !b.length ? a : a.concat(b));

const rankOf = ({ reason, score }: Finding) => (reason === 'model' ? 2 : score > 0.8 ? 0 : 1);

/** Applies the policy to what the passages of one task show, and spreads the values between them. */
export class Decider {
  readonly sparedNames?: Set<string>;
  private known = new KnownValues();
  /** Those that are no longer added to. Their types come first. */
  private others: KnownValues[];
  private readonly learned: Remembered[] = [];
  private readonly matchers: PolicyMatchers;
  private readonly keptPeople?: KeptPeople;

  constructor(
    private readonly policy: Policy,
    private readonly options: ScannerOptions,
  ) {
    const { remembered = [], shared } = options;
    this.others = shared ? [shared] : [];
    this.matchers = new PolicyMatchers(policy);
    if (policy.keepPeople?.length) {
      this.keptPeople = new KeptPeople(policy.keepPeople);
      this.sparedNames = new Set();
      for (const name of policy.keepPeople) this.spare(name);
    }
    for (const { type, value } of remembered)
      if (this.isRedacted({ type })) this.known.learn(value, { type, score: 0.8 });
  }

  memory(): Remembered[] {
    return [...this.learned];
  }

  /** Settles each reading's own findings, and learns their values. */
  decide(readings: readonly Reading[], takesUnreadable: boolean): void {
    if (this.known.entries >= (this.options.maxKnown ?? Infinity)) this.forgetOlder();
    for (const reading of readings) if (!reading.result) this.applyPolicy(reading, takesUnreadable);
    if (this.keptPeople) this.sparePeople(readings, this.keptPeople);
    // A value has the type that it is first learned with, and a sure label or shape knows that best.
    for (let rank = 0; rank < 3; rank++) for (const reading of readings) this.learn(reading, rank);
  }

  /** Adds the values that were found elsewhere, and gives the findings at the offsets of the source. */
  finish({ passage, text, toSource, findings }: Reading): Finding[] {
    const isFilled = findings[0]?.start === 0 && findings[0].end === text.length;
    const hits = isFilled ? [] : outsideUuids(text, notWithin(this.knownIn(text), findings));
    const repeats = this.withoutExempt(
      text,
      hits.filter((hit) => mayRepeatIn(passage, text, hit)),
    );
    const found = settle(text, joined(findings, repeats)).filter(this.isRedacted);
    const terms = this.matchers.findAlways(text);
    const always =
      terms.length > 0 ? without(text, terms, findEarlierReplacements(text)).filter(this.isRedacted) : terms;
    const inSource = settle(text, joined(found, always)).map((finding) => {
      const { start, end } = toSource(finding);
      const own = moved(finding, start, end);
      // One value may be taken for a person here and a place there. A token needs one type for one value.
      own.type = this.typeOf(text.slice(finding.start, finding.end)) ?? finding.type;
      own.score = Math.round(finding.score * 100) / 100;
      own.syntax = syntaxInFragment(text, finding);
      return own;
    });
    const source = passage.text;
    if (source === text) return inSource;
    // A pattern may be written for the very characters that normalizing changes.
    const literal = this.withoutExempt(source, settle(source, this.matchers.findPatterns(source)));
    return settle(source, literal.filter(this.isRedacted).concat(inSource));
  }

  private readonly isRedacted = ({ type, action }: Pick<Finding, 'type' | 'action'>) =>
    (action ?? actionFor(this.policy, type)) !== 'keep';

  private knownIn(text: string): Finding[] {
    const own = this.known.find(text);
    if (this.others.length === 0) return own;
    // A spared name's words may be known to the others.
    const spared = this.known.shieldsIn(text);
    const all = own.concat(
      without(
        text,
        this.others.flatMap((known) => known.find(text)),
        spared,
      ),
    );
    return settle(
      text,
      all.sort((a, b) => b.end - b.start - (a.end - a.start)),
    );
  }

  private typeOf(value: string): string | undefined {
    for (const known of this.others) if (known.typeOf(value)) return known.typeOf(value);
    return this.known.typeOf(value);
  }

  private forgetOlder(): void {
    this.others = [this.options.shared ?? [], this.known].flat();
    this.known = new KnownValues();
    for (const name of this.sparedNames ?? []) this.known.shield(name);
  }

  private applyPolicy(reading: Reading, takesUnreadable: boolean): void {
    const { text, passage } = reading;
    const claims = joined(
      joined(this.matchers.findPatterns(text), reading.findings),
      takesUnreadable ? reading.unreadable : [],
    );
    let findings = this.withoutExempt(text, settle(text, claims));
    if (this.policy.preset)
      findings = findings.map((each) =>
        underPreset(this.policy, each, text.slice(each.start, each.end), passage.context),
      );
    // A kept email address shields the name in it. A guess at a kept place, or a kept link, must not shield a known person.
    reading.findings = findings.filter(
      (each) => this.isRedacted(each) || !(NAME_TYPES.has(each.type) || each.type === 'URL'),
    );
  }

  private sparePeople(readings: readonly Reading[], people: KeptPeople): void {
    for (const { text, findings } of readings) {
      for (const { type, start, end } of findings) if (type === 'PERSON') people.see(text.slice(start, end));
    }
    for (const reading of readings) {
      reading.findings = reading.findings.filter(({ type, start, end }) => {
        const name = reading.text.slice(start, end);
        const isSpared = type === 'PERSON' && people.spares(name);
        if (isSpared && name.includes(' ')) this.spare(name);
        return !isSpared;
      });
    }
  }

  private spare(name: string): void {
    this.sparedNames!.add(detached(name));
    this.known.shield(name);
  }

  private learn({ text, findings }: Reading, rank: number): void {
    for (const finding of findings) {
      if (rankOf(finding) !== rank || !this.isRedacted(finding)) continue;
      const { type, start, end } = finding;
      const value = text.slice(start, end);
      if (!this.known.learn(value, finding)) continue;
      this.options.onLearn?.({ type, value: detached(value), score: finding.score });
      if (type === 'PASSWORD' || type === 'SECRET') this.learned.unshift({ type, value: detached(value) });
      else if (this.learned.length < MAX_REMEMBERED) this.learned.push({ type, value: detached(value) });
      if (this.learned.length > MAX_REMEMBERED) this.learned.pop();
    }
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
