import type { FieldPath, Standing } from '../scanner-types';

const ID_KEY = /^(?:id|reference|fullUrl|url|location|ifNoneExist)$/;
const INSTANT_KEY = /^(?:issued|recorded|lastUpdated|lastModified|timestamp|when|\w+Instant)$/;
const INSTANTS_OF_RESOURCE = /^(?:DocumentReference\.date|(?:Appointment|AppointmentResponse|Slot)\.(?:start|end))$/;

/** The form that FHIR fixes for a member of a resource, if a token or a bare year would break it. */
export function fhirFormOf(field: FieldPath | undefined): Standing['fhir'] {
  const key = field?.step;
  if (typeof key !== 'string') return undefined;
  let resource = field!.parent;
  while (resource && !resource.resourceType) resource = resource.parent;
  if (!resource) return undefined;
  if (ID_KEY.test(key)) return 'id';
  const isOwn = resource === field!.parent && INSTANTS_OF_RESOURCE.test(`${resource.resourceType}.${key}`);
  return isOwn || INSTANT_KEY.test(key) ? 'instant' : undefined;
}
