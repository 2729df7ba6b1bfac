import { isOrdinaryWord, tagNames } from '../model/tagger';
import { isFiller } from '../no-names';
import type { Finding } from '../scanner-types';
import { hasLetterOrDigit, PARTICLES, TITLE, wordsOf } from '../text/tokens';
import { LABEL_INDEX, scoreAfter, type Label } from './labels';

/** The least chance at which the model confirms a label that has other uses. */
const CONFIRMED = 0.3;

/** In `Name: Ana Ruiz Phone: …` the last words are the next field's label. */
export function withoutNextLabel(value: string): string {
  const labels = LABEL_INDEX.find(value);
  let cut = value.length;
  for (const { start, end } of labels.reverse()) if (start > 0 && end >= cut - 1) cut = start;
  return value.slice(0, cut < value.length ? cut : (/\S*$/.exec(value)?.index ?? 0)).replace(/[\s,.]+$/, '');
}

/** Cuts a name at the end of its sentence or of its capitals. Only `Family, Given` has a comma in it. */
export function firstName(value: string, label: Label, after: string): string {
  const sentence = value.replace(/(?<=\p{L}{3}(?<!Mrs|Prof))\.(?: .*)?$/u, '');
  const name =
    label.type === 'PERSON' && /^\S+,/.test(sentence)
      ? sentence.replace(/(,[^,]*),.*/, '$1')
      : sentence.replace(/,.*/, '');
  const words = name.split(' ');
  if (name === name.toLowerCase()) {
    const isWholeField = words.length <= 3 && (name !== value || /^(?:[\n\t"',;<|]|$| {2})/.test(after));
    return isWholeField ? name : '';
  }
  const stop = words.findIndex((word) => /^\p{Ll}+,?$/u.test(word) && !PARTICLES.has(word));
  const kept = stop < 0 ? words : words.slice(0, stop);
  while (PARTICLES.has(kept.at(-1) ?? '')) kept.pop();
  return kept.join(' ').replace(/[,']$/, '');
}

/** In a form, the next label stands under `Surname`. A short one, such as `Nino`, may be a name all the same. */
export function isCaption(text: string): boolean {
  const [first] = LABEL_INDEX.find(text);
  if (first?.start !== 0 || first.value.isWeak || first.end < 6) return false;
  return /^(?: (?:no|number|id))?\.?$/i.test(text.slice(first.end));
}

/** A label with other uses needs a word that is not an ordinary one, or the model's agreement. */
export function nameIn(value: string, offset: number, label: Label): Finding | undefined {
  const skipped = label.type === 'PERSON' ? (TITLE.exec(value)?.[0].length ?? 0) : 0;
  const name = value.slice(skipped);
  if (!hasLetterOrDigit(name) || isFiller(name) || isCaption(name)) return undefined;
  const [start, end] = [offset + skipped, offset + value.length];
  if (!label.isWeak) return { type: label.type, start, end, score: scoreAfter(label) };
  if (LABEL_INDEX.find(name).some((match) => !match.value.isWeak && match.end - match.start === name.length))
    return undefined;
  const hint = { PERSON: 'Name: ', ORGANIZATION: 'Company: ' }[label.type as string] ?? 'Location: ';
  const [tagged] = tagNames(hint + name, CONFIRMED).filter((found) => found.start >= hint.length);
  const isUnusual = /^\p{Lu}\p{Ll}|^\p{Lo}/u.test(name) && !wordsOf(name).some(isOrdinaryWord);
  if (!tagged && !isUnusual) return undefined;
  return {
    type: tagged && tagged.score > 0.9 && tagged.type === 'ORGANIZATION' ? tagged.type : label.type,
    start,
    end,
    score: scoreAfter(label),
  };
}
