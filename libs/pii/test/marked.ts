import type { Policy } from '@blotter/policy';
import { createScanner } from '../src';

const MARK = /«([^»]*)\|([A-Z_]+)»/g;

/** Scans a text whose values are marked as `«value|TYPE»`, and checks that exactly those are found. */
export function expectFinds(marked: string, { policy, context }: { policy?: Policy; context?: string } = {}): void {
  const text = marked.replace(MARK, '$1');
  const [findings = []] = createScanner(policy).find([{ text, context }]);
  const actual = findings.reduceRight(
    (result, { type, start, end }) =>
      `${result.slice(0, start)}«${text.slice(start, end)}|${type}»${result.slice(end)}`,
    text,
  );
  expect(actual).toBe(marked);
}

/** One test for each line. In a line, `⏎` is a line break. */
export function itFinds(lines: string): void {
  it.each(lines.trim().split(/\n\s*/))('%s', (line) => expectFinds(line.replaceAll('⏎', '\n')));
}
