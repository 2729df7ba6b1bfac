import { actionFor, type Policy } from '@blotter/policy';
import { joinAddresses } from './decide/addresses';
import { findingOf, NAME_TYPES, PLAIN } from './decide/guesses';
import { SURE } from './decide/known-values';
import { settle, without } from './decide/overlaps';
import type { Legibility } from './decide/unreadable';
import { moved } from './finding';
import { findInCell } from './labels/cells';
import { cueOf, headsThings, MAX_HEADING } from './labels/headings';
import { findLabelled } from './labels/labelled';
import type { Label } from './language/cues';
import { TAGGER } from './model/tagger';
import type { Finding, Passage, Span } from './scanner-types';
import { findShapes, isCertain } from './shapes';
import { outsideUuids } from './shapes/uuids';
import { findInRecords } from './structure/records';
import { normalize } from './text/normalize';
import { splitIdentifier, tokenize, type Token } from './text/tokens';

/** Low, as a miss costs more than a false alarm. docs/detector.md says how it was chosen. */
const DEFAULT_THRESHOLD = 0.1;
/** Below this the model would join whole sentences into one name. */
const LEAST_MODEL_THRESHOLD = 0.02;
/** A longer text speaks for itself, and its label would only mislead. */
const LONGEST_CELL = 200;

/** Finds what one passage shows by itself, by its shapes, its labels and the model. */
export class Reader {
  private readonly threshold: number;

  constructor(private readonly policy: Policy) {
    this.threshold = policy.threshold ?? DEFAULT_THRESHOLD;
  }

  readonly isRedacted = (type: string): boolean => actionFor(this.policy, type) !== 'keep';

  /** `text` is the passage's, normalized. The findings are in order, and include those of types that are kept. */
  read(text: string, passage: Passage, legibility: Legibility): { findings: Finding[]; unreadable: Finding[] } {
    const before = leadOf(passage);
    const whole = before + text + (passage.after ? normalize(passage.after).text : '');
    const tokens = tokenize(whole);
    const own = (findings: Finding[]) => (whole === text ? findings : within(findings, before.length, text.length));

    const label = passage.context ? cueOf(passage.context)?.label : undefined;
    const inCell = label ? findInCell(text, label) : [];
    const { claims, labels } = this.claimsIn(
      whole,
      tokens,
      inCell.map((each) => shifted(each, before.length)),
    );
    // The `system` of a code or an identifier is a namespace, and no one's page.
    if (passage.context === 'system' && /^(?:https?|urn):[^?@]*$/.test(text)) return { findings: [], unreadable: [] };
    const ranked = claims.filter((claim) => claim.score >= this.threshold && !this.isKeptLink(claim));
    // Most cells of a table are one value, which leaves nothing to the model.
    const isFilled = ranked.some(({ start, end }) => start <= before.length && end >= before.length + text.length);
    for (const claim of claims) {
      if (claim.score >= this.threshold && this.isKeptLink(claim))
        ranked.push(...this.carriedBy(claim, whole, legibility), claim);
    }
    if (!isFilled) {
      const isUnderThings = headsThings(passage.context);
      const least = passage.isHeading || isUnderThings ? Math.max(PLAIN, this.threshold) : this.threshold;
      const guessed = without(
        whole,
        this.guessesIn(whole, tokens, ranked, least, !!passage.context && !passage.before),
        labels,
      );
      const fits = (each: Finding) =>
        passage.isHeading
          ? namesSomeone(whole, each)
          : !isUnderThings || !['LOCATION', 'ORGANIZATION'].includes(each.type);
      const named = label?.kind === 'person' ? asInvertedName(whole, guessed, before.length) : guessed;
      for (const each of named) if (fits(each)) ranked.push(this.asHeaded(each, label, text.length));
    }
    const findings = joinAddresses(whole, settle(whole, outsideUuids(whole, ranked)));
    return { findings: own(findings), unreadable: own(legibility.runsIn(tokens)) };
  }

  /** Under `state`, a cell such as `AL` or `Virginia` is a place. Where places are kept, the doubt stands. */
  private asHeaded(guess: Finding, label: Label | undefined, cellLength: number): Finding {
    const isPlace = label?.kind === 'place' && guess.type === 'PERSON' && guess.end - guess.start === cellLength;
    return isPlace && this.isRedacted(label.type) ? { ...guess, type: label.type } : guess;
  }

  /** They may overlap. The earlier of two has the better claim. */
  private claimsIn(text: string, tokens: Token[], inCell: Finding[]) {
    const shapes = findShapes(text, tokens);
    const { values, labels } = findLabelled(text, tokens);
    const labelled = inCell.length > 0 ? inCell.concat(values.filter(({ start }) => start > inCell[0]!.start)) : values;
    const claims: Finding[] = shapes.filter(isCertain);
    findInRecords(text, claims, labels);
    for (const finding of labelled) if (finding.score > 0.8) claims.push(finding);
    for (const finding of shapes) if (!isCertain(finding)) claims.push(finding);
    for (const finding of labelled) if (finding.score <= 0.8) claims.push(finding);
    return { claims, labels };
  }

  private guessesIn(text: string, tokens: Token[], claims: Finding[], least: number, isCell: boolean): Finding[] {
    const findings: Finding[] = [];
    const claimed = claims.length > 0 ? claims.toSorted((a, b) => a.start - b.start) : claims;
    let next = 0;
    for (const guess of TAGGER.guess(tokens, Math.max(this.threshold, LEAST_MODEL_THRESHOLD))) {
      const finding = guess.score >= least ? findingOf(text, tokens, guess, this.isRedacted, isCell) : undefined;
      if (!finding) continue;
      while (next < claimed.length && claimed[next]!.end <= finding.start) next++;
      // A rule knows the bounds of a number better than the model does.
      const isClaimed = next < claimed.length && claimed[next]!.start < finding.end;
      const goesOn = isClaimed && finding.type === 'PASSWORD' && finding.start >= claimed[next]!.start;
      if (!isClaimed || goesOn || NAME_TYPES.has(finding.type)) findings.push(finding);
      // As an account's number does after a sort code that looks like a date.
      else if (/^ \d{6,}$/.test(text.slice(claimed[next]!.end, finding.end)))
        findings.push({ ...finding, type: 'ID_NUMBER', start: claimed[next]!.end + 1 });
    }
    return findings;
  }

  /** A kept link yields to whatever its path and query hold. */
  private carriedBy({ start, end }: Span, text: string, legibility: Legibility): Finding[] {
    const link = text.slice(start, end);
    const hostEnd = /^(?:\w+:\/\/)?[^/?#]*/.exec(link)![0].length;
    const words = link.slice(hostEnd).replace(/[/?&#+]/g, ' ');
    const { findings } = this.read(words, { text: words }, legibility);
    return findings.filter(({ score }) => score >= SURE).map((finding) => shifted(finding, start + hostEnd));
  }

  private isKeptLink({ type }: Finding): boolean {
    return type === 'URL' && !this.isRedacted(type);
  }
}

/** What the rules and the model read before a passage: the turn before it, or its label as a form would have it. */
function leadOf({ text, context, before }: Passage): string {
  if (before) return normalize(before).text;
  if (!context || text.length > LONGEST_CELL) return '';
  return `${splitIdentifier(normalize(context.slice(-MAX_HEADING)).text)
    .replace(/[_\s:]+/g, ' ')
    .trim()}: `;
}

/** A heading or a key is someone's only if it is written as a full name is, or has a word that is nothing but a name. */
function namesSomeone(text: string, { type, start, end }: Finding): boolean {
  const value = text.slice(start, end);
  if (type === 'PERSON' && /\S \S|^\p{Lo}/u.test(value)) return true;
  const isName = (word: string) => TAGGER.isName(word) && !TAGGER.isOrdinary(word);
  return (type === 'PERSON' || type === 'USERNAME') && value.split('.').some(isName);
}

/** A cell of names that is two words and a comma holds one person, as `Family, Given`. */
function asInvertedName(text: string, guesses: Finding[], cellStart: number): Finding[] {
  const isTwoNames = guesses.length === 2 && guesses.every(({ type }) => type === 'PERSON');
  const isInverted = isTwoNames && /^\p{L}+, \p{L}+$/u.test(text.slice(cellStart));
  return isInverted ? [moved(guesses[0]!, cellStart, text.length)] : guesses;
}

const shifted = (finding: Finding, by: number) => moved(finding, finding.start + by, finding.end + by);

/** The parts of findings that lie in a stretch, counted from its start. */
function within(findings: Finding[], offset: number, length: number): Finding[] {
  return findings
    .map((finding) => moved(finding, Math.max(finding.start - offset, 0), Math.min(finding.end - offset, length)))
    .filter(({ start, end }) => start < end);
}
