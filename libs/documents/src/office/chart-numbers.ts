import { format, is_date as isDateFormat } from 'ssf';
import { type EditableText, encoded, overwrite, whole } from '../core/editable-text.js';
import { attributeOf, type XmlElement } from '../xml/xml-parser.js';

const SERIES = /^(?:numCache|numLit|strCache|strLit|lvl)$/;

/** A chart's copies of numbers, which must stay numbers. Only the format of their series tells dates from amounts. */
export class ChartNumbers {
  formatCode?: string;
  private point = { index: 0, formatCode: undefined as string | undefined };

  open(element: XmlElement): void {
    const value = (name: string) => attributeOf(element, name)?.text;
    if (SERIES.test(element.local)) this.formatCode = value('formatCode');
    else if (element.local === 'pt') this.point = { index: Number(value('idx')) || 0, formatCode: value('formatCode') };
  }

  read(content: EditableText): { shown: EditableText; isDate: boolean } {
    const { index, formatCode = this.formatCode } = this.point;
    const date = formatCode && asDate(formatCode, Number(content.text));
    if (!date) return { shown: encoded(content, () => '0'), isDate: false };
    // Counting the days from the calendar's first keeps the points apart and in order.
    return { shown: whole(date, () => overwrite(content, String(index + 1))), isDate: true };
  }
}

function asDate(formatCode: string, serial: number): string | undefined {
  try {
    return isDateFormat(formatCode) ? format(formatCode, serial) : undefined;
  } catch {
    return undefined;
  }
}
