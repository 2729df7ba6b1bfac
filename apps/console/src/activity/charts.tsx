import type { ReactNode } from 'react';
import type { Interval } from '../api/types';
import type { Tone } from '../ui/badges';

export const ENDINGS = [
  { key: 'completed', label: 'completed', tone: 'good' },
  { key: 'failed', label: 'failed', tone: 'bad' },
  { key: 'stopped', label: 'canceled or rejected', tone: 'calm' },
] as const;

const percent = (value: number, of: number) => `${(100 * value) / of}%`;

/** A round number for the top of the axis, whose half is whole too. */
function ceiling(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return [2, 4, 6, 8, 10].map((step) => step * power).find((top) => top >= value)!;
}

export const Legend = ({ of }: { of: { label: string; tone: Tone }[] }) =>
  of.map(({ label, tone }) => (
    <small key={label} className={`legend ${tone}`}>
      {label}
    </small>
  ));

export function Columns({ intervals, timeOf }: { intervals: Interval[]; timeOf: (at: string) => string }) {
  const top = ceiling(Math.max(0, ...intervals.map(({ completed, failed, stopped }) => completed + failed + stopped)));
  const ticks = [0, 0.25, 0.5, 0.75, 1].map((share) => intervals[Math.round(share * (intervals.length - 1))]);
  return (
    <div className="chart" role="img" aria-label="Tasks that ended in each interval. The legend has the totals.">
      <div className="y-axis">
        {[top, top / 2, 0].map((value) => (
          <small key={value}>{value.toLocaleString()}</small>
        ))}
      </div>
      <div className="plot">
        {intervals.map((interval) => (
          <div
            key={interval.at}
            title={`${timeOf(interval.at)}: ${ENDINGS.map(({ key, label }) => `${interval[key]} ${label}`).join(', ')}`}
          >
            {ENDINGS.map(
              ({ key, tone }) =>
                interval[key] > 0 && <i key={key} className={tone} style={{ height: percent(interval[key], top) }} />,
            )}
          </div>
        ))}
      </div>
      <div className="x-axis">{ticks.map((tick, index) => tick && <small key={index}>{timeOf(tick.at)}</small>)}</div>
    </div>
  );
}

export interface Bar {
  name: string;
  label?: ReactNode;
  values: [Tone, number][];
  /** The figures in words. */
  caption: ReactNode;
}

export function Bars({ of }: { of: Bar[] }) {
  const top = Math.max(4, ...of.map(({ values }) => values.reduce((sum, [, value]) => sum + value, 0)));
  return (
    <ul className="bars">
      {of.map(({ name, label, values, caption }) => (
        <li key={name}>
          <span>{label ?? name}</span>
          <span className="track">
            {values.map(
              ([tone, value]) => value > 0 && <i key={tone} className={tone} style={{ width: percent(value, top) }} />,
            )}
          </span>
          <small>{caption}</small>
        </li>
      ))}
    </ul>
  );
}
