import type { Finding } from '../scanner-types';

const PARTS = ['STREET_ADDRESS', 'LOCATION', 'POSTAL_CODE'];
const BETWEEN = /^(?:\.?,\s{0,4}|\.? {0,2}\n {0,8}|\.? | - )?$/;
const MAX_PARTS = 6;

/** Joins a street with the town, region and postcode after it, so that an address is one finding. `findings` are in order. */
export function joinAddresses(text: string, findings: Finding[]): Finding[] {
  if (findings.length < 2 || !findings.some(({ type }) => type === 'STREET_ADDRESS')) return findings;
  const joined: Finding[] = [];
  let parts = 0;
  for (const next of findings) {
    const last = joined.at(-1);
    const goesOn =
      last?.type === 'STREET_ADDRESS' && PARTS.includes(next.type) && BETWEEN.test(text.slice(last.end, next.start));
    if (goesOn && parts++ < MAX_PARTS && !isSecondStreet(text, last, next)) {
      joined[joined.length - 1] = { ...last, end: next.end, score: Math.max(last.score, next.score) };
    } else {
      joined.push(next);
      parts = 0;
    }
  }
  return joined;
}

function isSecondStreet(text: string, first: Finding, next: Finding): boolean {
  const hasHouse = ({ start, end }: Finding) => /^\d+ \D+ \D/.test(text.slice(start, end));
  return next.type === 'STREET_ADDRESS' && hasHouse(first) && hasHouse(next);
}
