import { hasRole, type Cue } from '../language/cues';
import { Gap, type Token } from '../text/tokens';
import { Case } from '../text/words';

export const isImpersonal = (cue: Cue | undefined): boolean => !cue?.label && hasRole(cue, 'impersonal');

/** Whether a token is the value of a field such as `amount=` or `"product_id": `. */
export function followsImpersonal(tokens: readonly Token[], index: number): boolean {
  let isField = false;
  for (let at = index - 1; at >= Math.max(0, index - 5) && tokens[at + 1]!.gap !== Gap.Line; at--) {
    const { word, cue } = tokens[at]!;
    if (!word.isSymbol) return isField && isImpersonal(cue);
    if (!':="\'#'.includes(word.text)) return false;
    isField ||= ':=#'.includes(word.text);
  }
  return false;
}

/** Whether a run of tokens is a word such as `port` or `CVE` and its number, or that number alone. */
export function isNumberedThing(tokens: readonly Token[], first: number, last: number): boolean {
  const word = tokens[first]!.word.hasDigit && tokens[first]!.gap === Gap.Space ? first - 1 : first;
  if (word === last || !isImpersonal(tokens[word]!.cue)) return false;
  return tokens
    .slice(word + 1, last + 1)
    .every(({ word }) => word.isSymbol || word.case === Case.Digits || /^[A-Z]\d{1,3}$/.test(word.text));
}
