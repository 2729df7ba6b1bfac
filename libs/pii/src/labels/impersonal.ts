import { hasRole, type Cue } from '../language/cues';
import { Gap, type Token } from '../text/tokens';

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
