import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ASSETS } from '../assets';

/** A language's file, as each key with the text after its colon. */
export type Language = ReadonlyMap<string, string>;

const FOLDER = join(ASSETS, 'languages');

function readLanguage(name: string): Language {
  const lines = readFileSync(join(FOLDER, name), 'utf8').replace(/\n +/g, ' ');
  return new Map([...lines.matchAll(/^([\w/?]+): (.*)$/gm)].map(([, key, text]) => [key!, text!]));
}

/** By code. English comes first, since the first language to name a word decides what it means. */
export const LANGUAGES: ReadonlyMap<string, Language> = new Map(
  ['en.txt', ...readdirSync(FOLDER).filter((name) => name !== 'en.txt')].map((name) => [
    name.replace('.txt', ''),
    readLanguage(name),
  ]),
);

/** `licen(s|c)e` stands for both spellings. */
function spellingsOf(entry: string): string[] {
  const [, before, choices, after] = /^(.*?)\((.*?)\)(.*)$/.exec(entry) ?? [];
  return choices === undefined ? [entry] : choices.split('|').flatMap((each) => spellingsOf(before + each + after));
}

export const listIn = (language: Language, key: string): string[] =>
  language.get(key)?.split(', ').flatMap(spellingsOf) ?? [];

/** A list's entries in all languages. */
export const listed = (key: string): string[] => [...LANGUAGES.values()].flatMap((language) => listIn(language, key));

/** A pattern's alternatives in all languages. */
export const patternOf = (key: string): string =>
  `(?:${[...LANGUAGES.values()].flatMap((language) => language.get(key) ?? []).join('|')})`;
