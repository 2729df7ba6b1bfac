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

/** The types of an identifier that its label gave away, and not its form. */
export const LABELLED_IDS = ['ID_NUMBER', 'HEALTHCARE_ID'];
const VAGUE_WORDS = ['NUMBER', 'CARD', 'CODE', 'PERSONAL'];

/** The name under which a type is reported, if it is wanted. `label` is the words that stand before the value. */
export function nameOf(type: string, wanted: string[] | undefined, label = ''): string | undefined {
  if (!wanted) return type;
  const named = [type, ...(ALSO_KNOWN_AS[type] ?? [])].find((name) => wanted.includes(name));
  return named ?? (LABELLED_IDS.includes(type) ? wanted.find((name) => isNamedBy(name, label)) : undefined);
}

/** Whether a label has the stem of a word of a national identifier's type, as `drivers licence` has of US_DRIVER_LICENSE. */
function isNamedBy(type: string, label: string): boolean {
  const [country = '', ...words] = type.split('_');
  const stems = words.filter((word) => word.length > 2 && !VAGUE_WORDS.includes(word)).map((word) => word.slice(0, 5));
  const said = label.toUpperCase().split(' ');
  return country.length === 2 && stems.some((stem) => said.some((word) => word.startsWith(stem)));
}
