import { actionFor, type Policy } from '@blotter/policy';
import { KnownValues } from './known-values';
import { NAME_TYPES, tagNames } from './model/tagger';
import { joinAlike, settle, without, type Span } from './overlaps';
import { findEarlierReplacements, PolicyMatchers } from './policy-matchers';
import { findByRules } from './rules';
import { completeAddresses } from './rules/streets';
import type { Finding, Passage, Scanner } from './scanner-types';
import { normalize, type Normalized } from './text/normalize';

/** Changes whenever the same input could give other findings. */
export const DETECTOR_VERSION = '1.0.0';

/** Low, as a miss costs more than a false alarm. docs/detector.md says how it was chosen. */
const DEFAULT_THRESHOLD = 0.12;
/** Below this the model would join whole sentences into one name. */
const LEAST_MODEL_THRESHOLD = 0.02;

/** Loads the model and compiles the patterns, which the first scan would otherwise wait for. */
export function loadModel(): void {
  const text = 'Name: Ana Ruiz, born 3 May 1980, ana@example.com, +1 415 555 0142, 12 Main St, SSN 219-09-9999.';
  createScanner().find([{ text }, { text }]);
}

export function createScanner(policy: Policy = {}): Scanner {
  return new TaskScanner(policy);
}

/** A passage after its first reading. Offsets are those of the normalized text. */
interface Reading extends Normalized {
  source: string;
  findings: Finding[];
}

class TaskScanner implements Scanner {
  private readonly known = new KnownValues();
  private readonly typeOfName = new Map<string, string>();
  private readonly matchers: PolicyMatchers;
  private readonly threshold: number;

  constructor(private readonly policy: Policy) {
    this.matchers = new PolicyMatchers(policy);
    this.threshold = policy.threshold ?? DEFAULT_THRESHOLD;
  }

  find(passages: readonly Passage[]): Finding[][] {
    // Keys and cells repeat a lot.
    const seen = new Map<string, Reading>();
    const readings = passages.map((passage) => {
      const key = `${passage.context?.length ?? 0}:${passage.context ?? ''}${passage.text}`;
      const reading = seen.get(key) ?? this.read(passage);
      seen.set(key, reading);
      return reading;
    });
    const results = new Map([...seen.values()].map((reading) => [reading, this.finish(reading)]));
    return readings.map((reading) => results.get(reading) ?? []);
  }

  /** Finds what a passage shows by itself, and remembers the values. */
  private read({ text: source, context }: Passage): Reading {
    const { text, toSource } = normalize(source);
    const names = tagNames(text, Math.max(this.threshold, LEAST_MODEL_THRESHOLD));
    const ruled = findByRules(text, context).filter(({ score }) => score >= this.threshold);
    const settled = settle(text, joinAlike([...ruled, ...names]));
    const whole = settle(text, [...this.matchers.findPatterns(text), ...completeAddresses(text, settled), ...settled]);
    const findings = this.withoutExempt(text, whole);
    for (const finding of findings) this.known.learn(text.slice(finding.start, finding.end), finding);
    return { source, text, toSource, findings };
  }

  /** Adds the values that were found elsewhere, and applies the rest of the policy. */
  private finish({ source, text, toSource, findings }: Reading): Finding[] {
    const repeats = this.withoutExempt(text, this.known.find(text));
    const found = settle(text, joinAlike([...findings, ...repeats])).map((finding) => this.typedAlike(text, finding));
    const always = without(text, this.matchers.findAlways(text), findEarlierReplacements(text));
    const wanted = settle(text, [...found.filter(this.isRedacted), ...always.filter(this.isRedacted)]);
    const placed = wanted.map(({ type, start, end, score }) => {
      const [sourceStart, sourceEnd] = toSource(start, end);
      return { type, start: sourceStart, end: sourceEnd, score: Math.round(score * 100) / 100 };
    });
    if (source === text) return settle(source, placed);
    // A pattern may be written for the very characters that normalizing changes.
    const literal = this.withoutExempt(source, this.matchers.findPatterns(source)).filter(this.isRedacted);
    return settle(source, [...literal, ...placed]);
  }

  private readonly isRedacted = ({ type }: Finding) => actionFor(this.policy, type) !== 'keep';

  /** The model may take one name for a person here and a place there. A token needs one type for one value. */
  private typedAlike(text: string, finding: Finding): Finding {
    if (!NAME_TYPES.has(finding.type) || !this.isRedacted(finding)) return finding;
    const value = text.slice(finding.start, finding.end);
    const type = this.typeOfName.get(value) ?? finding.type;
    this.typeOfName.set(value, type);
    return { ...finding, type };
  }

  /** A `never` term is cut out of a name. An identifier, such as an email address, is spared only as a whole. */
  private withoutExempt(text: string, findings: Finding[]): Finding[] {
    const never: Span[] = this.matchers.findNever(text);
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
