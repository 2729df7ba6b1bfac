import { type EditableText, overwrite } from '../core/editable-text.js';
import { setOf } from '../core/patterns.js';
import { attributeOf, type XmlElement } from '../xml/xml-parser.js';
import { mayNamePerson } from './markup-rules.js';

const STYLE_REFERRERS = setOf(
  'pStyle rStyle tblStyle basedOn link next numStyleLink styleLink clickAndTypeStyle defaultTableStyle',
);
const FONT_ATTRIBUTES = setOf('typeface ascii hAnsi cs eastAsia');
const FONT_ELEMENTS = setOf('font rFont altName');
/** The first line is what Word adds to the name of a linked style, in each language. */
const STYLE_WORDS = setOf(`char zchn car carattere carácter caráter teken znak знак 字符 文字
  heading header footer footnote endnote title subtitle body text table list bullet number paragraph quote intense
  caption comment balloon macro normal default plain contents index link internet first indent grid style`);
/** Many typefaces bear a name such as a person's. One of these words tells them from "Ann Lee's Handwriting". */
const TYPEFACE_WORDS = setOf(`sans serif mono gothic roman new old book black light narrow condensed display slab pro
  code text medium semibold bold neue nova math symbol unicode emoji console typewriter grande antiqua script corsiva
  microsoft ms noto segoe lucida arial helvetica palatino bookman century franklin tempus malgun myanmar mongolian
  estrangelo plantagenet iskoola viner bradley kristen tw yu apple dejavu liberation`);

/** Whether an attribute names a font that may be someone's own. */
export function isPersonalFont({ local, parent }: XmlElement, attribute: string, value: string): boolean {
  const namesFont =
    FONT_ATTRIBUTES.has(attribute) ||
    (/^(?:name|val)$/.test(attribute) && FONT_ELEMENTS.has(local === 'name' ? (parent?.local ?? '') : local));
  const words = () => value.toLowerCase().split(' ');
  return namesFont && mayNamePerson(value) && !words().some((word) => TYPEFACE_WORDS.has(word));
}

/** Whether an attribute holds the name that someone gave to a style. */
export function isGivenStyleName(element: XmlElement, attribute: string): boolean {
  const { local, parent } = element;
  if (local === 'cellStyle') return attribute === 'name' && !attributeOf(element, 'builtinId');
  return (
    attribute === 'val' && parent?.local === 'style' && (local === 'aliases' || (local === 'name' && isCustom(parent)))
  );
}

/** Word's own words are blanked, since "Footer Char" reads like a name. */
export function withoutStockWords(name: EditableText): EditableText {
  const blank = (word: string) => (STYLE_WORDS.has(word.toLowerCase()) ? ' '.repeat(word.length) : word);
  return { text: name.text.replace(/\p{L}+/gu, blank), edit: (edits) => name.edit(edits) };
}

function isCustom(style: XmlElement): boolean {
  return /^(?:1|true|on)$/.test(attributeOf(style, 'customStyle')?.text ?? '');
}

interface Style {
  uses: EditableText[];
  mustGo: boolean;
}

/** Word makes a style's id from its first name. The id goes if that name does, or is no longer there to be judged. */
export class StyleIds {
  private readonly styles = new Map<string, Style>();
  /** Those that the part of the styles refers to before it declares them. */
  private readonly early: EditableText[] = [];

  /** Returns the name, to be inspected. */
  declare(style: XmlElement, name: EditableText): EditableText {
    const id = attributeOf(style, 'styleId');
    if (!id) return name;
    const letters = (text: string) => text.replace(/[^a-z]/gi, '').toLowerCase();
    const own = { uses: [id], mustGo: id.text.length > 3 && !letters(name.text).includes(letters(id.text)) };
    // Word 2010 keeps a second copy of the styles.
    own.uses.push(...(this.styles.get(id.text)?.uses ?? []));
    this.styles.set(id.text, own);
    return {
      text: name.text,
      edit(edits) {
        own.mustGo = true;
        name.edit(edits);
      },
    };
  }

  /** Returns whether the attribute refers to a style. */
  use({ local }: XmlElement, value: EditableText, isInStyles: boolean): boolean {
    if (!STYLE_REFERRERS.has(local)) return false;
    (isInStyles ? this.early : this.styles.get(value.text)?.uses)?.push(value);
    return true;
  }

  rename(): void {
    for (const use of this.early) this.styles.get(use.text)?.uses.push(use);
    let number = 0;
    for (const { uses, mustGo } of this.styles.values()) {
      if (!mustGo) continue;
      while (this.styles.has(`Style_${++number}`));
      for (const use of uses) overwrite(use, `Style_${number}`);
    }
  }
}
