// FHIR says what each element of a resource is, so its codes need no guessing and its identifiers are never missed.
import type { FieldPath, Span, Standing } from '../scanner-types';
import { wordSet } from '../text/characters';

/** Those that hold or bundle patients' data. Other formats have a `resourceType` too. */
const RESOURCES =
  wordSet(`Account AdverseEvent AllergyIntolerance Appointment AppointmentResponse AuditEvent Basic Binary
  BodyStructure Bundle CarePlan CareTeam ChargeItem Claim ClaimResponse ClinicalImpression Communication
  CommunicationRequest Composition Condition Consent Coverage CoverageEligibilityRequest CoverageEligibilityResponse
  DetectedIssue Device DeviceRequest DeviceUseStatement DiagnosticReport DocumentManifest DocumentReference Encounter
  EpisodeOfCare ExplanationOfBenefit FamilyMemberHistory Flag Goal ImagingStudy Immunization ImmunizationRecommendation
  Invoice Location MeasureReport Media Medication MedicationAdministration MedicationDispense MedicationRequest
  MedicationStatement NutritionOrder Observation Organization Patient Person Practitioner PractitionerRole Procedure
  Provenance QuestionnaireResponse RelatedPerson ResearchSubject RiskAssessment Schedule ServiceRequest Slot Specimen
  SupplyDelivery SupplyRequest Task VisionPrescription`);

// Each pattern is for an element's parent and own key, such as `coding.display`. Indexes do not count.
const VOCABULARY =
  /\.(?:resourceType|system|code|unit|profile|status|use|gender|intent|method|contentType|currency|language|valueCode)$|^(?:\w*[cC]oding|class|security|tag|format)\.display$|xtension\.url$|^contained\.id$/;
const REFERENCE = /\.(?:reference|fullUrl)$|^request\.(?:url|ifNoneExist)$|^response\.location$/;
const IDENTIFIER = /[iI]dentifier\.value$|\.(?:uid|serialNumber|distinctIdentifier|carrierHRF|subscriberId)$/;
const NAME = /^(?:subject|patient|beneficiary|subscriber|individual)\.display$/;
const BASE64 = /\.(?:data|valueBase64Binary|carrierAIDC)$/;
const INSTANT = /\.(?:issued|recorded|lastUpdated|lastModified|timestamp|when|\w+Instant)$/;
const INSTANT_OF_RESOURCE = /^(?:DocumentReference\.date|(?:Appointment|AppointmentResponse|Slot)\.(?:start|end))$/;
/** In `urn:uuid:ID`, `https://host/Patient/ID/_history/2` and `Patient?identifier=system|ID`. */
const ID_IN_REFERENCE =
  /(?<=^urn:uuid:|(?:^|\/)[A-Z][A-Za-z]+\/)[A-Za-z\d.-]+(?=$|\/_history|\?)|(?<=[=|])[^&=|[]+(?=&|$)/g;

export type FhirElement = 'vocabulary' | 'id' | 'reference' | 'identifier' | 'name' | 'base64' | 'instant';

/** What a field is, if it is in a FHIR resource and the standard fixes that. */
export function fhirElementOf(field: FieldPath | undefined, text = ''): FhirElement | undefined {
  let resource = field?.parent;
  while (resource && !RESOURCES.has(resource.resourceType ?? '')) resource = resource.parent;
  if (!resource) return undefined;
  const own = named(field);
  const path = `${named(own?.parent)?.step ?? ''}.${own?.step}`;
  const isOfResource = !!own?.parent?.resourceType;
  if (VOCABULARY.test(path)) return 'vocabulary';
  if (isOfResource && own.step === 'id') return 'id';
  // It may name only a type of resource, or a resource within this one.
  if (REFERENCE.test(path)) return text.startsWith('#') || RESOURCES.has(text) ? 'vocabulary' : 'reference';
  if (IDENTIFIER.test(path)) return 'identifier';
  if (NAME.test(path)) return 'name';
  if (BASE64.test(path) && !/^(?:valueSampledData|origin)\./.test(path)) return 'base64';
  const isInstant =
    INSTANT.test(path) || (isOfResource && INSTANT_OF_RESOURCE.test(`${resource.resourceType}.${own.step}`));
  return isInstant ? 'instant' : undefined;
}

/** An item of an array goes by the array's key. */
const named = (field: FieldPath | undefined) => (typeof field?.step === 'number' ? field.parent : field);

export function idsInReference(reference: string): Span[] {
  return [...reference.matchAll(ID_IN_REFERENCE)].map(({ 0: id, index }) => ({ start: index, end: index + id.length }));
}

/** The form that FHIR fixes for a field, if a token or a bare year would break it. */
export function fhirFormOf(field: FieldPath | undefined): Standing['fhir'] {
  const element = fhirElementOf(field);
  if (element === 'id' || element === 'reference') return 'id';
  return element === 'instant' || element === 'base64' ? element : undefined;
}
