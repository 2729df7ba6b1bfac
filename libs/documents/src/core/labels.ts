/** With the wrappers that DynamoDB, MongoDB and FHIR put around a value. */
const EMPTY_NAME =
  /^(?:values?|val|content|text|data|item|string|#text|answers?|[SNML]|[SN]S|\$(?:number\w+|date)|value(?:String|Integer|Date))$/i;
const NAMING = /^(?:name|key|type|label|field|system|question)$/i;
const PART_OF_NAME = /^(?:first|last|middle|given|family|full)$/i;
const VAGUE_NAME = /^(?:name|number|no|id|code|home|work|primary|year|month|day)$/i;

/** Whether a key or element leaves it to its parent or a sibling to say what it holds. */
export const isEmptyName = (name: string): boolean => EMPTY_NAME.test(name);
/** Whether it is such a sibling. */
export const isNaming = (name: string): boolean => NAMING.test(name);
export const isPartOfName = (name: string): boolean => PART_OF_NAME.test(name);

/** Contexts for a JSON or XML value, from its own name, its parent's, and what a sibling says that it is. */
export function labelsFor(name?: string, parent?: string, describedAs?: string): string[] {
  if (name === undefined) return [];
  if (EMPTY_NAME.test(name)) return [describedAs, parent].filter((label) => label !== undefined);
  if (parent === undefined) return [name];
  if (PART_OF_NAME.test(name)) return [/name/i.test(parent) ? `${name} ${parent}` : `${parent} ${name}`];
  return [VAGUE_NAME.test(name) ? `${parent} ${name}` : name];
}
