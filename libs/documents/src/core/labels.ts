const EMPTY_NAME = /^(?:value|val|content|text|data|item|string|#text)$/i;
const PART_OF_NAME = /^(?:first|last|middle|given|family|full)$/i;
const VAGUE_NAME = /^(?:name|number|no|id|code|home|work|primary)$/i;

/** Contexts for a JSON or XML value, from its own name, its parent's, and what a sibling says that it is. */
export function labelsFor(name?: string, parent?: string, describedAs?: string): string[] {
  if (name === undefined) return [];
  if (EMPTY_NAME.test(name)) return [describedAs, parent].filter((label) => label !== undefined);
  if (parent === undefined) return [name];
  if (PART_OF_NAME.test(name)) return [`${name} ${parent}`];
  return [VAGUE_NAME.test(name) ? `${parent} ${name}` : name];
}
