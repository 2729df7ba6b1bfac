import { type EditableText, identifier, overwrite, whole } from '../core/editable-text.js';
import type { Job } from '../format.js';
import { StyleIds } from './style-names.js';

type Kind = 'sheet' | 'range' | 'column' | 'bookmark' | 'font';

const MAX_LENGTH: Record<Kind, number> = { sheet: 31, range: 255, column: 255, bookmark: 40, font: 31 };

interface Name {
  uses: EditableText[];
  edited?: string;
}

/** Names that formulas and links refer to. One that holds personal data changes wherever it is used, and stays unique. */
export class Names {
  private readonly kinds: Record<Kind, Map<string, Name>> = {
    sheet: new Map(),
    range: new Map(),
    column: new Map(),
    bookmark: new Map(),
    font: new Map(),
  };
  readonly styles = new StyleIds();

  constructor(private readonly job: Job) {}

  has(kind: Kind, text: string): boolean {
    return this.kinds[kind].has(text.toLowerCase());
  }

  use(kind: Kind, use: EditableText): void {
    const key = use.text.toLowerCase();
    const known = this.kinds[kind].get(key);
    if (known) return void known.uses.push(use);
    const name: Name = { uses: [use] };
    this.kinds[kind].set(key, name);
    const content = identifier(whole(use.text, (edited) => (name.edited = edited)));
    // Names that begin with an underscore are Office's own, such as _Toc483920175.
    const about = { place: { part: `${kind} name` }, searchOnly: use.text.startsWith('_') };
    this.job.inspect({ ...content, text: use.text.replaceAll('_', ' ') }, about);
  }

  rename(): void {
    this.styles.rename();
    for (const [kind, names] of Object.entries(this.kinds) as Array<[Kind, Map<string, Name>]>) {
      const taken = new Set(names.keys());
      for (const { edited, uses } of names.values()) {
        if (edited === undefined) continue;
        let unique = edited.slice(0, MAX_LENGTH[kind]).trim();
        if (taken.has(unique.toLowerCase())) unique = `${unique.slice(0, MAX_LENGTH[kind] - 6)}_${taken.size}`;
        taken.add(unique.toLowerCase());
        for (const use of uses) overwrite(use, unique);
      }
    }
  }
}
