// A preset that keeps or redacts places draws the line within that type.
import { actionFor, type Policy } from '@blotter/policy';
import { LANGUAGES, listed } from '../language/languages';
import { generalize } from '../replace/generalize';
import type { Finding } from '../scanner-types';

const COORDINATES = /\d[.°]\s?\d/;

let regions: Set<string> | undefined;

/** States, and the countries' names and codes in all languages. */
function listRegions(): Set<string> {
  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
  const codes = letters.flatMap((first) => letters.map((second) => first + second));
  const countries = [...LANGUAGES.keys()].flatMap((language) => {
    const names = new Intl.DisplayNames(language, { type: 'region', fallback: 'none' });
    return codes.flatMap((code) => (names.of(code) ? [code, names.of(code)!] : []));
  });
  return new Set([...countries, ...listed('regions')].map((name) => name.toLowerCase()));
}

/** Coordinates pinpoint a home, whatever becomes of named places. Safe Harbor allows a state or a country. */
export function underPreset(policy: Policy, finding: Finding, value: string, context = ''): Finding {
  // An age under 90, or a year alone, is as general as it will get.
  if (actionFor(policy, finding.type) === 'generalize' && generalize(finding.type, value, {}) === value)
    return { ...finding, action: 'keep' };
  if (finding.type !== 'LOCATION' || policy.entities?.LOCATION || policy.action === 'keep') return finding;
  if (policy.preset === 'personal' && COORDINATES.test(value)) return { ...finding, action: policy.action ?? 'token' };
  if (policy.preset !== 'hipaa') return finding;
  // These are cities too.
  const isRegion = /^(?:new york|washington)$/i.test(value)
    ? /state/i.test(context)
    : (regions ??= listRegions()).has(value.toLowerCase());
  return isRegion && !/city|town/i.test(context) ? { ...finding, action: 'keep' } : finding;
}
