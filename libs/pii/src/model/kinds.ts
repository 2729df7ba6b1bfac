/** What the model tells apart, in the order of its outputs after the first, which is plain text. */
// prettier-ignore
export const KINDS = [
  'PERSON', 'ORGANIZATION', 'LOCATION', 'STREET_ADDRESS', 'USERNAME', 'PASSWORD', 'ID_NUMBER', 'PHONE_NUMBER', 'DATE_TIME',
  'AGE', 'POSTAL_CODE',
] as const;
