// The names and places of each language, from Faker. A language is loaded when a value first needs it.
import type { Faker } from '@faker-js/faker';
import { LANGUAGES } from '../language/languages';

type Names = readonly string[];

export interface Locale {
  /** For each listed word in lower case, the list that holds it: women's given names, family names, towns and so on. */
  listOf: ReadonlyMap<string, Names>;
  givenNames: Names;
  familyNames: Names;
  /** The same, unless the language inflects them. */
  womensFamilyNames: Names;
  towns: Names;
  /** States and countries, by name and by code. */
  regions: Names[];
  /** How often each letter comes in its names, as a share. */
  letters: ReadonlyMap<string, number>;
}

const loaded = new Map<string, Locale>();

export function localeOf(code: string): Locale {
  if (!loaded.has(code)) loaded.set(code, load(code));
  return loaded.get(code)!;
}

/** The languages that are written in a text's script. */
function languagesInScriptOf(text: string): string[] {
  if (/\p{sc=Cyrillic}/u.test(text)) return ['ru'];
  if (/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text)) return ['ja'];
  if (/\p{sc=Han}/u.test(text)) return ['zh', 'ja'];
  return [...LANGUAGES.keys()].filter((code) => !['ru', 'ja', 'zh'].includes(code));
}

/** The first language that lists a word, or else the one whose names most often have its special letters. */
export function languageOf(word: string): string {
  const lower = word.toLowerCase();
  const codes = languagesInScriptOf(word);
  const listing = codes.find((code) => localeOf(code).listOf.has(lower));
  if (listing) return listing;
  const special = lower.match(/[^\0-\x7f]/gu) ?? [];
  const scoreOf = (code: string) => special.reduce((sum, each) => sum + (localeOf(code).letters.get(each) ?? 0), 0);
  return codes.reduce((best, code) => (scoreOf(code) > scoreOf(best) ? code : best));
}

function load(code: string): Locale {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- A replacer cannot wait for an import.
  const { faker } = require(`@faker-js/faker/locale/${LANGUAGES.get(code)!.get('faker')}`) as { faker: Faker };
  const { person, location } = faker.definitions;
  const isInScript = (name: string) => languagesInScriptOf(name).includes(code);
  const words = (names?: Names | null) =>
    (names ?? []).filter((name) => /^\p{L}[\p{Ll}\p{Lo}\p{Lm}]*$/u.test(name) && isInScript(name));
  const bySex = (entry?: { female?: Names; male?: Names; generic?: Names } | null) =>
    [entry?.female, entry?.male, entry?.generic].map(words).filter((names) => names.length > 1);

  const given = bySex(person.first_name);
  const family = bySex(person.last_name);
  const patronymics = code === 'ru' ? bySex(faker.rawDefinitions.person?.middle_name) : [];
  const towns = words(faker.rawDefinitions.location?.city_name);
  const listOf = new Map<string, Names>();
  const letters = new Map<string, number>();
  for (const names of [towns, ...family, ...patronymics, ...given])
    for (const name of names) listOf.set(name.toLowerCase(), names);
  const allLetters = [...[...listOf.keys()].join('')];
  for (const letter of allLetters) letters.set(letter, (letters.get(letter) ?? 0) + 1 / allLetters.length);

  const codes = location.country_code.map(({ alpha2 }) => alpha2);
  const countries = new Intl.DisplayNames(code, { type: 'region' });
  return {
    listOf,
    givenNames: given.flat(),
    familyNames: family.at(-1)!,
    womensFamilyNames: family[0]!,
    towns,
    regions: [
      ...(code === 'en'
        ? [location.state_abbr, [...codes, 'UK'], location.country_code.map(({ alpha3 }) => alpha3)]
        : []),
      location.state,
      codes.map((each) => countries.of(each)!),
      location.country,
    ],
    letters,
  };
}
