const EMPTY_NAME = /^(?:value|val|content|text|data|item|string|#text)$/i;
const VAGUE_NAME = /^(?:name|first|last|middle|given|family|number|no|id|code|home|work|primary)$/i;

/** Contexts for a JSON or XML value, from its own name, its parent's, and what a sibling says that it is. */
export function labelsFor(name?: string, parent?: string, describedAs?: string): string[] {
  if (name === undefined) return [];
  if (EMPTY_NAME.test(name)) return [describedAs, parent].filter((label) => label !== undefined);
  return [parent !== undefined && VAGUE_NAME.test(name) ? `${parent} ${name}` : name];
}
