import type { Finding } from './scanner-types';

export interface Span {
  start: number;
  end: number;
}

const byStart = (a: Span, b: Span) => a.start - b.start;
const lengthOf = ({ start, end }: Span) => end - start;

/**
 * Settles overlapping claims, of which the earlier is the better, and puts them in order. Those of one type are joined.
 * Otherwise the loser keeps what is left of it, so that no part of it goes unredacted.
 */
export function settle(text: string, claims: Finding[]): Finding[] {
  if (!overlap(claims)) return claims;
  const ordered = claims.toSorted(byStart);
  return overlap(ordered) ? takeInTurn(text, joinAlike(claims), []).sort(byStart) : ordered;
}

/** Whether any begins before the end of the one before it. */
function overlap(ordered: Finding[]): boolean {
  for (let index = 1; index < ordered.length; index++) if (ordered[index]!.start < ordered[index - 1]!.end) return true;
  return false;
}

/** The parts of `findings` that lie outside `spans`. */
export function without(text: string, findings: Finding[], spans: readonly Span[]): Finding[] {
  return spans.length && findings.length ? takeInTurn(text, findings, spans) : findings;
}

function takeInTurn(text: string, claims: Finding[], reserved: readonly Span[]): Finding[] {
  const taken = new Uint8Array(text.length);
  for (const { start, end } of reserved) taken.fill(1, start, end);
  return claims.flatMap((claim) => takeRest(text, claim, taken));
}

function takeRest(text: string, claim: Finding, taken: Uint8Array): Finding[] {
  const parts: Finding[] = [];
  for (let start = claim.start; start < claim.end; start++) {
    if (taken[start]) continue;
    let end = start;
    while (end < claim.end && !taken[end]) taken[end++] = 1;
    const part = end - start === lengthOf(claim) ? claim : trimmed(text, { ...claim, start, end });
    if (part) parts.push(part);
    start = end;
  }
  return parts;
}

function trimmed(text: string, part: Finding): Finding | undefined {
  const kept = /[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?/su.exec(text.slice(part.start, part.end));
  return kept ? { ...part, start: part.start + kept.index, end: part.start + kept.index + kept[0].length } : undefined;
}

/** Joins overlapping findings of one type, so that a value that two rules see a little differently stays whole. */
function joinAlike(claims: Finding[]): Finding[] {
  const joined = claims.map((claim, rank) => ({ claim: { ...claim }, rank })).sort((a, b) => byStart(a.claim, b.claim));
  const open = new Map<string, (typeof joined)[number]>();
  const kept = joined.filter((next) => {
    const last = open.get(next.claim.type);
    if (!last || last.claim.end <= next.claim.start) return open.set(next.claim.type, next);
    last.claim.end = Math.max(last.claim.end, next.claim.end);
    last.claim.score = Math.max(last.claim.score, next.claim.score);
    last.rank = Math.min(last.rank, next.rank);
    return false;
  });
  return kept.sort((a, b) => a.rank - b.rank).map(({ claim }) => claim);
}
