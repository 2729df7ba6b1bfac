import type { EntityType } from '@blotter/policy';
import { NATIONAL_IDS } from '../shapes/national-ids';
import { fold, WORD_CHARACTER } from '../text/characters';
import { PhraseIndex } from '../text/phrase-index';
import { LANGUAGES, listIn, type Language } from './languages';

/** What a value looks like after a label. The model knows them by their order, so new ones go last. */
// prettier-ignore
export const VALUE_KINDS = [
  'person', 'organization', 'place', 'address', 'postcode', 'coordinate', 'date', 'age', 'phone', 'username', 'password',
  'pin', 'secret', 'card', 'expiry', 'account', 'bic', 'code', 'number',
] as const;
export type ValueKind = (typeof VALUE_KINDS)[number];

/** What a field label, column heading or key says about its value. */
export interface Label {
  type: EntityType;
  kind: ValueKind;
  /** The word has other uses, so it is only a hint. */
  isWeak: boolean;
}

/** The lists of a language's file that the model sees, in the order in which it knows them. */
export const SEEN_ROLES = ['impersonal', 'months', 'weekdays', 'titles', 'streets', 'ages', 'units'] as const;
const ROLES = [...SEEN_ROLES, 'things', 'qualifiers', 'of', 'is', 'blanks', 'greetings', 'diseases', 'among'] as const;
export type Role = (typeof ROLES)[number];

/** What a word or phrase is in any language's file. */
export interface Cue {
  label?: Label;
  /** A bit for each of `ROLES`. */
  roles: number;
}

const BITS = Object.fromEntries(ROLES.map((role, index) => [role, 1 << index])) as Record<Role, number>;

export const hasRole = (cue: Cue | undefined, role: Role): boolean => !!cue && (cue.roles & BITS[role]) !== 0;

/** Stands for a label such as `product name` or `amount`, whose value is no one's data. */
export const IMPERSONAL: Cue = { label: undefined, roles: BITS.impersonal };

/** Stands for a label such as `buyer_id`. */
export const SOMEONES_NUMBER: Cue = { label: { type: 'ID_NUMBER', kind: 'code', isWeak: false }, roles: 0 };

const USUAL_KINDS: Partial<Record<string, ValueKind>> = {
  PERSON: 'person',
  ORGANIZATION: 'organization',
  LOCATION: 'place',
  STREET_ADDRESS: 'address',
  POSTAL_CODE: 'postcode',
  DATE_OF_BIRTH: 'date',
  AGE: 'age',
  PHONE_NUMBER: 'phone',
  USERNAME: 'username',
  PASSWORD: 'password',
  SECRET: 'secret',
  CREDIT_CARD: 'card',
  IBAN_CODE: 'account',
  BANK_ACCOUNT: 'account',
  US_BANK_NUMBER: 'account',
};

const WORD = new RegExp(`${WORD_CHARACTER}+|\\S`, 'gu');

function folded(text: string): string {
  let result = '';
  for (let at = 0; at < text.length; at++) result += String.fromCharCode(fold(text.charCodeAt(at)));
  return result;
}

/** The words and phrases of all languages' files. */
class Cues {
  readonly index = new PhraseIndex<Cue>();
  private readonly firstWords = new Set<string>();
  private readonly laterWords = new Set<string>();
  /** The last parts of compounds, as `-kennwort` is. */
  private readonly endings = new Set<string>();

  constructor() {
    for (const { type, labels } of NATIONAL_IDS) {
      for (const phrase of labels.split(', ')) this.addLabel(phrase, { type, kind: 'code', isWeak: false }, 's');
    }
    for (const language of LANGUAGES.values()) this.addLanguage(language);
  }

  /** Whether a word may begin a phrase of several, and whether it may go on with one. */
  placeInPhrases(word: string): [opens: boolean, continues: boolean] {
    const key = folded(word);
    return [this.firstWords.has(key), this.laterWords.has(key)];
  }

  ofCompound(word: string): Cue | undefined {
    const key = folded(word);
    for (let at = 3; at <= key.length - 3; at++)
      if (this.endings.has(key.slice(at))) return this.index.get(key.slice(at));
    return undefined;
  }

  private addLanguage(language: Language): void {
    for (const key of language.keys()) {
      const [, type, kind, weak] = /^([A-Z_]+)(?:\/(\w+))?(\?)?$/.exec(key) ?? [];
      if (!type) continue;
      const label = { type, kind: kind ?? USUAL_KINDS[type] ?? 'code', isWeak: !!weak } as Label;
      for (const phrase of listIn(language, key)) this.addLabel(phrase, label, language.get('plural'));
    }
    for (const role of ROLES) {
      const isGrouped = role === 'months' || role === 'weekdays';
      const phrases = listIn(language, role).flatMap((entry) => (isGrouped ? entry.split(' ') : entry));
      const plurals = role === 'things' && language.has('plural') ? phrases.map((each) => `${each}s`) : [];
      for (const phrase of [...phrases, ...plurals]) this.cueOf(phrase).roles |= BITS[role];
    }
  }

  private addLabel(phrase: string, label: Label, plural?: string): void {
    this.cueOf(phrase).label ??= label;
    const hasPlural = plural && (label.isWeak ? /[a-z]{4}$|^(?:id|pin)$/ : /[a-z]{2}$/).test(phrase);
    if (hasPlural) this.cueOf(phrase + (phrase.endsWith(plural) ? 'e' : '') + plural).label ??= label;
  }

  private cueOf(entry: string): Cue {
    const phrase = entry.replace(/^-/, '');
    if (phrase !== entry) this.endings.add(folded(phrase));
    const [first, ...later] = folded(phrase).match(WORD)!;
    if (later.length > 0) this.firstWords.add(first);
    for (const word of later) this.laterWords.add(word);
    this.index.set(phrase, this.index.get(phrase) ?? { label: undefined, roles: 0 });
    return this.index.get(phrase)!;
  }
}

export const CUES = new Cues();
