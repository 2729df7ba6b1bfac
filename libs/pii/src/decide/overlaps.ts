import { moved } from '../finding';
import type { Finding, Span } from '../scanner-types';

const lengthOf = ({ start, end }: Span) => end - start;

/**
 * Settles overlapping claims, of which the earlier is the better, and puts them in order. Those of one type are joined.
 * Otherwise the loser keeps what is left of it, so that no part of it goes unredacted.
 */
export function settle(text: string, claims: Finding[]): Finding[] {
  if (!overlap(claims)) return claims;
  const ordered = inOrder(claims.slice());
  return overlap(ordered) ? inOrder(takeInTurn(text, joinAlike(claims), [])) : ordered;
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

/** Making a typed array costs more than the rest of a short text's settling. */
const scratch = new Uint8Array(4096);

function takeInTurn(text: string, claims: Finding[], reserved: readonly Span[]): Finding[] {
  const taken = text.length <= scratch.length ? scratch.fill(0, 0, text.length) : new Uint8Array(text.length);
  for (const { start, end } of reserved) taken.fill(1, start, end);
  const parts: Finding[] = [];
  for (const claim of claims) {
    for (let start = claim.start; start < claim.end; start++) {
      if (taken[start]) continue;
      let end = start;
      while (end < claim.end && !taken[end]) taken[end++] = 1;
      const part = end - start === lengthOf(claim) ? claim : trimmed(text, claim, start, end);
      if (part) parts.push(part);
      start = end;
    }
  }
  return parts;
}

function trimmed(text: string, claim: Finding, from: number, to: number): Finding | undefined {
  const kept = /[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?/su.exec(text.slice(from, to));
  return kept ? moved(claim, from + kept.index, from + kept.index + kept[0].length) : undefined;
}

/** Joins overlapping findings of one type, so that a value that two rules see a little differently stays whole. */
function joinAlike(claims: Finding[]): Finding[] {
  const groups = claims.map((best, rank) => ({ best, rank, start: best.start, end: best.end, score: best.score }));
  const open = new Map<string, (typeof groups)[number]>();
  const kept = inOrder(groups).filter((next) => {
    const last = open.get(next.best.type);
    if (!last || last.end <= next.start) return open.set(next.best.type, next);
    last.end = Math.max(last.end, next.end);
    last.score = Math.max(last.score, next.score);
    if (next.rank < last.rank) [last.best, last.rank] = [next.best, next.rank];
    return false;
  });
  return sortBy(kept, ({ rank }) => rank).map(({ best, start, end, score }) => {
    const joined = moved(best, start, end);
    joined.score = score;
    return joined;
  });
}

const inOrder = <Item extends Span>(items: Item[]) => sortBy(items, ({ start }) => start);

/** Stable and in place. The built-in sort takes a microsecond to start, so a short list is sorted by insertion. */
function sortBy<Item>(items: Item[], keyOf: (item: Item) => number): Item[] {
  if (items.length > 16) return items.sort((a, b) => keyOf(a) - keyOf(b));
  for (let next = 1; next < items.length; next++) {
    const item = items[next]!;
    let at = next;
    for (; at > 0 && keyOf(items[at - 1]!) > keyOf(item); at--) items[at] = items[at - 1]!;
    items[at] = item;
  }
  return items;
}

/** The repeats that no finding holds already. Both are in order. */
export function notWithin(repeats: Finding[], findings: Finding[]): Finding[] {
  let next = 0;
  return repeats.filter(({ start, end }) => {
    while (next < findings.length && findings[next]!.end < end) next++;
    return next === findings.length || findings[next]!.start > start;
  });
}
