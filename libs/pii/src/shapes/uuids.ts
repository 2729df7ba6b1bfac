import type { Finding } from '../scanner-types';

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const LENGTH = 36;

export const isUuid = (value: string): boolean => value.length === LENGTH && UUID.test(value);

/** A UUID is someone's as a whole or not at all, though its groups may look like a date or a phone number. */
export function outsideUuids(text: string, findings: Finding[]): Finding[] {
  return findings.filter(({ start, end }) => {
    if (end - start >= LENGTH) return true;
    // A UUID in this stretch holds all of the finding.
    return !UUID.test(text.slice(Math.max(0, end - LENGTH), start + LENGTH));
  });
}
