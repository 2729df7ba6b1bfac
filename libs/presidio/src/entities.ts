import { ENTITY_TYPES, type Policy } from '@blotter/policy';

/**
 * Presidio's names for what Blotter tells apart more finely. A caller that asks for LOCATION means addresses too, and
 * gets them under that name.
 */
const ALSO_KNOWN_AS: Record<string, string[]> = {
  STREET_ADDRESS: ['LOCATION'],
  POSTAL_CODE: ['UK_POSTCODE', 'DE_PLZ', 'LOCATION'],
  DATE_OF_BIRTH: ['DATE_TIME'],
  AGE: ['DATE_TIME'],
  BANK_ACCOUNT: ['US_BANK_NUMBER'],
  ABA_ROUTING_NUMBER: ['US_BANK_NUMBER'],
};

export const typesOf = ({ patterns = [] }: Policy): string[] => [...ENTITY_TYPES, ...patterns.map(({ type }) => type)];

export const supportedEntities = (policy: Policy = {}): string[] => [
  ...new Set([...typesOf(policy), ...Object.values(ALSO_KNOWN_AS).flat()]),
];

/** The name under which a type is reported, if it is wanted. */
export const nameOf = (type: string, wanted: string[] | undefined): string | undefined =>
  wanted ? [type, ...(ALSO_KNOWN_AS[type] ?? [])].find((name) => wanted.includes(name)) : type;
