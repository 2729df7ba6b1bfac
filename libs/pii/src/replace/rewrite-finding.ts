import type { FieldPath, Finding, Replacer } from '../scanner-types';
import { fhirFormOf } from '../structure/fhir';

/** A finding's replacement, and that as it must be written where the value stood. */
export function replacementOf(
  text: string,
  { type, start, end, syntax, action, subject, isDayFirst, field }: Finding,
  replacer: Replacer,
  /** Of the passage itself. */
  passage?: { isNumber?: boolean; field?: FieldPath },
): { replacement: string; written: string } {
  const source = text.slice(start, end);
  const value = syntax ? syntax.read(source) : source;
  const isNumber = syntax?.isNumber ?? passage?.isNumber;
  const replacement = replacer.replace(type, value, {
    action,
    subject,
    isNumber,
    isDayFirst,
    fhir: fhirFormOf(field ?? passage?.field),
  });
  if (replacement === value) return { replacement, written: source };
  return { replacement, written: syntax ? syntax.write(replacement, value) : replacement };
}
