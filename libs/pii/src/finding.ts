import type { Finding } from './scanner-types';

/** The same finding at other offsets. Spreading an object is slow, and this keeps all findings in one shape. */
export function moved(
  { type, score, reason, syntax, action, subject, isDayFirst, field }: Finding,
  start: number,
  end: number,
): Finding {
  return { type, start, end, score, reason, syntax, action, subject, isDayFirst, field };
}
