export class Markup {
  constructor(readonly source: string) {}
}

const escape = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** Whatever is put in stays text, unless it is markup already. */
export function markup(literals: TemplateStringsArray, ...values: (string | Markup)[]): Markup {
  const pieces = values.map((value) => (value instanceof Markup ? value.source : escape(value)));
  return new Markup(String.raw({ raw: literals }, ...pieces));
}
