import { faker } from '@faker-js/faker/locale/en';
import { listed } from '../language/languages';
import { wordSet } from '../text/characters';
import type { Dice } from './dice';

const { person, location, date } = faker.definitions;
const plain = (names: readonly string[] = []) => names.filter((name) => /^[A-Z][a-z]+$/.test(name));
const GIVEN_NAMES = [
  plain(person.first_name.female),
  plain(person.first_name.male),
  plain(person.first_name.generic),
].filter((names) => names.length);
const GIVEN_NAMES_LIKE = new Map(GIVEN_NAMES.flatMap((names) => names.map((name) => [name.toLowerCase(), names])));
const FAMILY_NAMES = plain(person.last_name.generic);
const TOWN_ENDINGS = ['ton', 'ville', 'field', 'port', 'wood', 'burg', 'ford', 'dale'];
const COMPANY_KINDS = ['Group', 'Partners', 'Industries', 'Systems', 'Holdings', 'Services'];
const STATE_CODES = location.state_abbr;
const REGIONS: (readonly string[])[] = [STATE_CODES, location.state, location.country];

export const ADDRESS_WORDS = wordSet(`${listed('streets').join(' ')} p o`);
export const MONTHS = date.month.wide.toSorted();
export const WEEKDAYS = date.weekday.wide;

export function inCaseOf(original: string, word: string): string {
  if (original === original.toUpperCase() && original !== original.toLowerCase()) return word.toUpperCase();
  return /^\p{Ll}/u.test(original) && original === original.toLowerCase() ? word.toLowerCase() : word;
}

/** A given name for a given name, of the same gender where it has one, else a family name. */
export function nameLike(word: string, dice: Dice): string {
  return dice.pick(GIVEN_NAMES_LIKE.get(word.toLowerCase()) ?? FAMILY_NAMES);
}

export function placeLike(value: string, dice: Dice): string {
  const regions = REGIONS.find((names) => names.includes(value));
  return regions ? dice.pick(regions) : inCaseOf(value, dice.pick(FAMILY_NAMES) + dice.pick(TOWN_ENDINGS));
}

export function organizationLike(value: string, dice: Dice): string {
  const kind = / (?:Inc|LLC|Ltd|Corp|GmbH|PLC|Co|Bank|Hospital|Clinic|University|College|School)\.?$/i.exec(value)?.[0];
  return inCaseOf(
    value,
    dice.pick(FAMILY_NAMES) + (kind ?? (value.includes(' ') ? ` ${dice.pick(COMPANY_KINDS)}` : '')),
  );
}

export const isStateCode = (word: string): boolean => STATE_CODES.includes(word);
