import { actionFor, type Policy } from '@blotter/policy';
import type { Finding } from '../scanner-types';
import { idsInReference, type FhirElement } from '../structure/fhir';

/** The elements whose whole value goes, each with its type. Nothing reads inside an attachment. */
const TYPES: Partial<Record<FhirElement, string>> = {
  id: 'ID_NUMBER',
  identifier: 'ID_NUMBER',
  name: 'PERSON',
  base64: 'SECRET',
};

/** What an element of a FHIR resource holds, given what the detector saw in it. */
export function findingsInFhir(element: FhirElement, text: string, found: Finding[], policy: Policy): Finding[] {
  if (element === 'vocabulary') return [];
  const type = element === 'reference' ? 'ID_NUMBER' : TYPES[element];
  const isSpared = (element === 'name' && policy.keepPeople) || policy.never?.includes(text);
  if (!type || actionFor(policy, type) === 'keep' || isSpared || /^\[[A-Z]\w+]$|^$/.test(text)) return found;
  const sure = { type, score: 1, reason: 'FHIR element' };
  if (element === 'reference') {
    const ids = idsInReference(text).map((span) => ({ ...span, ...sure }));
    return ids.length > 0 ? ids : found;
  }
  const isKnownKind = element === 'identifier' && found[0]?.start === 0 && found[0].end === text.length;
  return isKnownKind ? found : [{ start: 0, end: text.length, ...sure }];
}
