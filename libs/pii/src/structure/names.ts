// What the key of a JSON member or the name of an XML element says of its value.
import { cueOf, headsThings } from '../labels/headings';

/** With the wrappers that DynamoDB, MongoDB and FHIR put around a value. */
const EMPTY_NAME =
  /^(?:values?|val|content|text|data|item|string|#text|answers?|[SNML]|[SN]S|\$(?:number\w+|date)|value(?:String|Integer|Decimal|Date))$/i;
const NAMING = /^(?:name|key|type|label|field|system|question|url)$/i;
const PART_OF_NAME = /^(?:first|last|middle|given|family|full)$/i;
const VAGUE_NAME = /^(?:name|number|no|id|code|home|work|primary|year|month|day|line|pass|pwd|pw|login)$/i;

/** Whether a key or element leaves it to its parent or a sibling to say what it holds. */
export const isEmptyName = (name: string): boolean => EMPTY_NAME.test(name);
/** Whether it is such a sibling. */
export const isNaming = (name: string): boolean => NAMING.test(name);
export const isPartOfName = (name: string): boolean => PART_OF_NAME.test(name);

/** The label of a value, from its own name and its parent's. */
export function labelFor(name: string, parent?: string): string {
  if (parent === undefined) return name;
  if (PART_OF_NAME.test(name)) {
    const kind = cueOf(parent)?.label?.kind;
    return kind === 'person' || kind === 'username' ? `${name} name` : name;
  }
  if (!VAGUE_NAME.test(name)) return name;
  const whole = `${parent} ${name}`;
  // `customer.code` is not the customer's name, and `user.name` need not be the user's login.
  return cueOf(whole) || headsThings(parent) ? whole.replace(/^users? name$/i, 'name') : name;
}
