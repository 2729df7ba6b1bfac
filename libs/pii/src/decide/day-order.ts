import { tellsDayFirst } from '../replace/date-parts';
import type { Finding, Passage } from '../scanner-types';

/** `08/01/2024` can be moved by days only if its order is known, which a date such as `15/01/2024` near it shows. */
export class DayOrder {
  /** The dates seen with the day first, less those with the month first. */
  private lead = 0;

  tell(passages: readonly Passage[], found: Finding[][]): void {
    const dates: Finding[] = [];
    found.forEach((findings, index) => {
      for (const finding of findings) {
        if (finding.type !== 'DATE_TIME' && finding.type !== 'DATE_OF_BIRTH') continue;
        dates.push(finding);
        const isDayFirst = tellsDayFirst(passages[index]!.text.slice(finding.start, finding.end));
        if (isDayFirst !== undefined) this.lead += isDayFirst ? 1 : -1;
      }
    });
    if (this.lead > 0) for (const date of dates) date.isDayFirst = true;
  }
}
