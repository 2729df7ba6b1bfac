import { actionFor, type Policy } from '@blotter/policy';
import { KnownValues } from './known-values';
import { NAME_TYPES } from './model/tagger';
import { findNames } from './names';
import { settle, without } from './overlaps';
import { findEarlierReplacements, PolicyMatchers } from './policy-matchers';
import { findByRules } from './rules';
import { headsThings, MAX_HEADING } from './rules/headings';
import { completeAddresses } from './rules/streets';
import type { Finding, Passage, Scanner } from './scanner-types';
import { normalize, type Normalized } from './text/normalize';

/** Changes whenever the same input could give other findings. */
export const DETECTOR_VERSION = '1.2.0';

/** Low, as a miss costs more than a false alarm. docs/detector.md says how it was chosen. */
const DEFAULT_THRESHOLD = 0.12;
/** Below this the model would join whole sentences into one name. */
const LEAST_MODEL_THRESHOLD = 0.02;

/** What a finding needs under a heading that speaks against it. */
const AGAINST_HEADING = 0.75;

/** Bounds the names whose type a scanner remembers. */
const MAX_NAMES = 150_000;

/** Loads the model and compiles the patterns, which the first scan would otherwise wait for. */
export function loadModel(): void {
  const sample = `Name: Ana Ruiz, 34 years old, born 3 May 1980, ana@example.com, @ana, www.example.com, +1 415 555 0142,
    (415) 555-0142, SSN 219-09-9999, is at 12 Main St, Salem, OR 97301 on Monday at 10:30:00.`;
  // V8 compiles a pattern at once for text of 1,000 characters, and anew for text beyond Latin-1.
  for (const text of [sample, `${sample}…`]) createScanner().find([{ text: text.padEnd(1000) }]);
}

export function createScanner(policy: Policy = {}): Scanner {
  return new TaskScanner(policy);
}

/** One list is mostly empty, and `concat` is slow to see that. */
const joined = (a: Finding[], b: Finding[]) => (!a.length ? b : !b.length ? a : a.concat(b));

/** A passage after its first reading. Offsets are those of the normalized text. */
interface Reading extends Normalized {
  source: string;
  findings: Finding[];
  result?: Finding[];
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
    if (passages.length === 1) return [this.finish(this.read(passages[0]!))];
    return this.findInMany(passages);
  }

  /** Keys and cells repeat a lot, so each is read once. */
  private findInMany(passages: readonly Passage[]): Finding[][] {
    const seen = new Map<string, Reading>();
    const readings = passages.map((passage) => {
      const heading = passage.context?.slice(-MAX_HEADING) ?? '';
      const key = `${heading.length}:${heading}${passage.text}`;
      const reading = seen.get(key) ?? this.read(passage);
      seen.set(key, reading);
      return reading;
    });
    return readings.map((reading) => (reading.result ??= this.finish(reading)));
  }

  /** Finds what a passage shows by itself, and remembers the values. */
  private read({ text: source, context }: Passage): Reading {
    const { text, toSource } = normalize(source);
    const { claims, labels } = findByRules(text, context);
    const least = context && headsThings(context) ? Math.max(this.threshold, AGAINST_HEADING) : this.threshold;
    const ranked = claims.filter((claim) => claim.score >= least && !this.isKeptLink(claim));
    // Most cells of a table are one value, which leaves nothing to the model.
    const isFilled = ranked.some(({ start, end }) => end - start === text.length);
    const names = isFilled ? [] : findNames(text, Math.max(this.threshold, LEAST_MODEL_THRESHOLD));
    // A kept link yields to whatever it carries.
    for (const claim of claims) if (claim.score >= least && this.isKeptLink(claim)) ranked.push(claim);
    for (const name of without(text, names, labels)) if (name.score >= least) ranked.push(name);
    const settled = settle(text, ranked);
    const better = joined(this.matchers.findPatterns(text), completeAddresses(text, settled));
    const findings = this.withoutExempt(text, settle(text, joined(better, settled)));
    for (const finding of findings) {
      if (this.isRedacted(finding)) this.known.learn(text.slice(finding.start, finding.end), finding);
    }
    // A kept email address shields the name in it. A guess at a kept place, or a kept link, must not shield a known person.
    return {
      source,
      text,
      toSource,
      findings: findings.filter((each) => this.isRedacted(each) || !(NAME_TYPES.has(each.type) || each.type === 'URL')),
    };
  }

  /** Adds the values that were found elsewhere, and applies the rest of the policy. */
  private finish({ source, text, toSource, findings }: Reading): Finding[] {
    const repeats = this.withoutExempt(text, this.known.find(text, findings));
    const found = settle(text, joined(findings, repeats)).filter(this.isRedacted);
    const always = without(text, this.matchers.findAlways(text), findEarlierReplacements(text));
    const placed = settle(text, joined(found, always.filter(this.isRedacted))).map((finding) => {
      const { start, end } = toSource(finding);
      return { type: this.typeOf(text, finding), start, end, score: Math.round(finding.score * 100) / 100 };
    });
    if (source === text) return settle(source, placed);
    // A pattern may be written for the very characters that normalizing changes.
    const literal = this.withoutExempt(source, settle(source, this.matchers.findPatterns(source)));
    return settle(source, literal.filter(this.isRedacted).concat(placed));
  }

  private readonly isRedacted = ({ type }: Finding) => actionFor(this.policy, type) !== 'keep';

  private readonly isKeptLink = (finding: Finding) => finding.type === 'URL' && !this.isRedacted(finding);

  /** The model may take one name for a person here and a place there. A token needs one type for one value. */
  private typeOf(text: string, { type, start, end }: Finding): string {
    if (!NAME_TYPES.has(type)) return type;
    const value = text.slice(start, end);
    const first = this.typeOfName.get(value);
    // The key is a copy, since a slice would keep its whole passage alive.
    if (!first && this.typeOfName.size < MAX_NAMES) this.typeOfName.set(` ${value}`.slice(1), type);
    return first ?? type;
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
