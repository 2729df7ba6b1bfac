import { moved } from '../finding';
import type { Finding } from '../scanner-types';

const PARTS = ['STREET_ADDRESS', 'LOCATION', 'POSTAL_CODE'];
const BETWEEN = /^(?:\.?,\s{0,4}|\.? {0,2}\n[ >]{0,8}|\.? | - )?$/;
const MAX_PARTS = 6;
const TOWN_AND_POSTCODE = /^(?:(\d[\d-]{3,9}) )?(\D*\p{L})(?:,? (\d[\d -]{2,8}\d))?$/u;
const HOUSE_BEFORE = /(?<=(?<![\w.,:/$€£-])(\d{1,6}[A-Za-z]?,? ))/y;
const POSTCODE_AFTER = /(?<=\D)(,? )(\d{5}(?:-\d{4})?|\d{3}[ -]\d\d(?:\d\d)?)(?![\w/%-]|[.,:]\d| \d)/y;

/** Joins a street with the house number before it and the town, region and postcode after it. `findings` are in order. */
export function joinAddresses(text: string, findings: Finding[]): Finding[] {
  if (!findings.some(({ type }) => PARTS.includes(type))) return findings;
  const joined: Finding[] = [];
  let parts = 0;
  for (const next of withNumbers(
    text,
    findings.flatMap((finding) => withoutPostcode(text, finding)),
  )) {
    const last = joined.at(-1);
    const goesOn =
      last?.type === 'STREET_ADDRESS' && PARTS.includes(next.type) && BETWEEN.test(text.slice(last.end, next.start));
    if (goesOn && parts++ < MAX_PARTS && !isSecondStreet(text, last, next)) {
      joined[joined.length - 1] = moved(last, last.start, next.end);
    } else {
      joined.push(next);
      parts = 0;
    }
  }
  return joined;
}

/** A town may be kept or generalized, and its postcode must not pass with it. */
function withoutPostcode(text: string, finding: Finding): Finding | Finding[] {
  const { type, start, end } = finding;
  const [, before, place, after] = (type === 'LOCATION' && TOWN_AND_POSTCODE.exec(text.slice(start, end))) || [];
  if (!place || !(before ?? after)) return finding;
  const postcode = (from: number, length: number) => ({ ...moved(finding, from, from + length), type: 'POSTAL_CODE' });
  const from = start + (before ? before.length + 1 : 0);
  return [
    before ? postcode(start, before.length) : [],
    moved(finding, from, from + place.length),
    after ? postcode(end - after.length, after.length) : [],
  ].flat();
}

/** With the house numbers and postcodes that the model left off. */
function withNumbers(text: string, findings: Finding[]): Finding[] {
  return findings.flatMap((finding, index) => {
    const { type, start, end, score } = finding;
    if (type !== 'STREET_ADDRESS' && type !== 'LOCATION') return finding;
    HOUSE_BEFORE.lastIndex = start;
    POSTCODE_AFTER.lastIndex = end;
    const house =
      type === 'STREET_ADDRESS' && !/\d/.test(text[start]!) ? (HOUSE_BEFORE.exec(text)?.[1]?.length ?? 0) : 0;
    const own =
      house && start - house >= (findings[index - 1]?.end ?? 0) ? moved(finding, start - house, end) : finding;
    const gap = POSTCODE_AFTER.exec(text)?.[1];
    if (!gap || POSTCODE_AFTER.lastIndex > (findings[index + 1]?.start ?? text.length)) return own;
    return [
      own,
      {
        type: 'POSTAL_CODE',
        start: end + gap.length,
        end: POSTCODE_AFTER.lastIndex,
        score,
        reason: 'postcode after a place',
      },
    ];
  });
}

function isSecondStreet(text: string, first: Finding, next: Finding): boolean {
  const hasHouse = ({ start, end }: Finding) => /^\d+ \D+ \D/.test(text.slice(start, end));
  return next.type === 'STREET_ADDRESS' && hasHouse(first) && hasHouse(next);
}
