// Names, places, addresses and organizations, each in the language and script of its value.
import { LANGUAGES, listIn } from '../language/languages';
import { wordsOf } from '../text/characters';
import type { Dice, DiceFor } from './dice';
import { languageOf, localeOf } from './locales';
import { inCaseOf, scramble } from './scramble';

const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const KANA = /^[\p{sc=Hiragana}\p{sc=Katakana}ー]+$/u;
/** Or a code that is also a name, such as the state `AL`, in a column of two characters. */
const INITIALS = /^\p{Lu}{2}$/u;
const HAN = /\p{sc=Han}/u;
/** So that a stand-in fits the column that its value does, a name is no longer than that, or than this. */
const SHORT_NAME = 10;
const TOWN_ENDINGS = ['ton', 'ville', 'field', 'port', 'wood', 'burg', 'ford', 'dale'];
const COMPANY_KINDS = ['Group', 'Partners', 'Industries', 'Systems', 'Holdings', 'Services'];
const KIND_BEFORE = /^(?:株式会社|有限会社|(?:ООО|ОАО|ПАО|АО) )/;
const LEGAL_FORM = /Inc|LLC|Ltda?|Corp|GmbH|AG|PLC|Co|SAS|SARL/.source;
const DOTTED_LEGAL_FORM = /S\.?[AL]|S\.?r\.?l|S\.?p\.?A|[BN]\.?V|Sp\. z o\.o/.source;
const INSTITUTION = /Bank|Hospital|Clinic|University|College|School/.source;
const SPACELESS_KIND = /株式会社|有限公司|銀行|银行|病院|医院|大学/.source;
const KIND_AFTER = new RegExp(
  String.raw`(?: (?:${LEGAL_FORM}|${DOTTED_LEGAL_FORM}|${INSTITUTION})\.?|${SPACELESS_KIND})$`,
  'i',
);
/** What stands between the units of a Chinese or Japanese address. */
const SPACELESS_NAME =
  /(?:(?!大道|单元|小区|(?<=单)元|(?<=番)地)[^\P{L}都道府県省市区县町村路街巷弄丁目番号楼室栋a-zA-Z])+/gu;

/** For each language, its words for streets and parts of buildings. One that starts with a hyphen ends a name. */
const STREET_WORDS = [...LANGUAGES].map(([code, language]) => {
  const entries = listIn(language, 'streets');
  return {
    code,
    words: new Set(entries.filter((entry) => !entry.startsWith('-')).flatMap(wordsOf)),
    endings: entries.filter((entry) => entry.startsWith('-')).map((entry) => entry.slice(1)),
  };
});

export const familyNameIn = (language: string, dice: Dice): string => dice.pick(localeOf(language).familyNames);

/** Word by word, so that `Baker` alone gets the name that it has in `Ingrid Baker`. */
export function personLike(value: string, diceFor: DiceFor): string {
  const originals = new Set(wordsOf(value.toLowerCase()));
  const standInFor = (word: string, choose: (dice: Dice) => string) => {
    const dice = diceFor(`name:${word.toLowerCase()}`);
    for (let attempt = 0; ; attempt++) {
      const name = choose(dice);
      const fits = name.length <= Math.max(word.length, SHORT_NAME);
      if ((fits && name !== word && !originals.has(name.toLowerCase())) || attempt > 50) return inCaseOf(word, name);
    }
  };
  return value.replace(WORD, (word) => {
    if (!HAN.test(word)) return standInFor(word, (dice) => nameLike(word, dice));
    const { family, given, language } = splitSpaceless(word);
    const { familyNames, givenNames } = localeOf(language);
    return (
      (family && standInFor(family, (dice) => dice.pick(familyNames))) +
      (given && standInFor(given, (dice) => dice.pick(givenNames)))
    );
  });
}

/** A given name for a given name, of the same gender where it has one, else a family name. */
function nameLike(word: string, dice: Dice): string {
  if (word.length === 1 || INITIALS.test(word) || KANA.test(word)) return scramble(word, dice);
  const { listOf, towns, familyNames, womensFamilyNames } = localeOf(languageOf(word));
  const list = listOf.get(word.toLowerCase());
  return dice.pick(list && list !== towns ? list : /[aая]$/iu.test(word) ? womensFamilyNames : familyNames);
}

/** A Japanese family name mostly has two characters, and a Chinese one a single one. */
function splitSpaceless(name: string): { family: string; given: string; language: string } {
  const isFamilyName = (language: string, length: number) =>
    localeOf(language).familyNames.includes(name.slice(0, length));
  const isJapanese = name.length > 3 || [2, 3].some((length) => isFamilyName('ja', length));
  const language = isJapanese ? 'ja' : name.length === 3 && isFamilyName('zh', 1) ? 'zh' : languageOf(name);
  if (localeOf(language).givenNames.includes(name)) return { family: '', given: name, language };
  const length = language === 'zh' ? 1 : isFamilyName('ja', 3) ? 3 : 2;
  return { family: name.slice(0, length), given: name.slice(length), language };
}

/** A state for a state, a country for a country, a code for a code, and else a town. */
export function placeLike(value: string, dice: Dice): string {
  const regionsIn = (language: string) => localeOf(language).regions.find((names) => names.includes(value));
  const english = regionsIn('en');
  if (english) return dice.pick(english);
  const language = languageOf(value);
  const regions = [language, ...LANGUAGES.keys()].map(regionsIn).find(Boolean);
  if (regions) return dice.pick(regions);
  if (language === 'en') return inCaseOf(value, familyNameIn('en', dice) + dice.pick(TOWN_ENDINGS));
  if (HAN.test(value)) return value.replace(SPACELESS_NAME, () => familyNameIn(language, dice));
  const { towns, familyNames } = localeOf(language);
  return inCaseOf(value, dice.pick(towns.length > 1 ? towns : familyNames));
}

/** Other numbers and names, with words such as `St` and `Suite` kept. */
export function addressLike(value: string, dice: Dice): string {
  if (HAN.test(value)) {
    const language = /[丁番県都町\p{sc=Hiragana}\p{sc=Katakana}]/u.test(value) ? 'ja' : 'zh';
    return value
      .replace(/[\da-z]+/gi, (code) => scramble(code, dice))
      .replace(SPACELESS_NAME, () => familyNameIn(language, dice));
  }
  const lowerWords = wordsOf(value.toLowerCase());
  const streets = STREET_WORDS.find(({ words, endings }) =>
    lowerWords.some((word) => words.has(word) || endings.some((ending) => word.endsWith(ending))),
  );
  const language = streets?.code ?? languageOf(value);
  const stateCodes = localeOf('en').regions[0]!;
  return value.replace(WORD, (word) => {
    const lower = word.toLowerCase();
    if (/^(?:p|o|de|du|la|da|do|di|del|des)$/.test(lower) && !stateCodes.includes(word)) return word;
    if (streets?.words.has(lower)) return word;
    if (/^\d+(?:st|nd|rd|th)$/.test(lower)) return `${dice.between(4, 20)}th`;
    if (stateCodes.includes(word)) return dice.pick(stateCodes);
    if (/\d/.test(word) || word.length < 3) return scramble(word, dice);
    return inCaseOf(word, familyNameIn(language, dice) + (streets?.endings.find((each) => lower.endsWith(each)) ?? ''));
  });
}

export function organizationLike(value: string, dice: Dice): string {
  const before = KIND_BEFORE.exec(value)?.[0] ?? '';
  const after = KIND_AFTER.exec(value)?.[0];
  const language = /会社/.test(value) ? 'ja' : /GmbH$/.test(value) ? 'de' : languageOf(value);
  const kind = after ?? (language === 'en' && value.includes(' ') ? ` ${dice.pick(COMPANY_KINDS)}` : '');
  return before + inCaseOf(value, familyNameIn(language, dice) + kind);
}
