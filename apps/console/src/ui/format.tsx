import { useSyncExternalStore } from 'react';

export const count = (number: number, noun: string) => `${number.toLocaleString()} ${noun}${number === 1 ? '' : 's'}`;

/** Ids begin with the time, so it is their ends that differ. */
export const shortId = (id: string) => id.slice(-8);

export const isId = (text: string) => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);

export const fullTime = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

export function duration(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ['ms', 1];
  return `${Math.round(ms / size)} ${unit}`;
}

function everyFewSeconds(tick: () => void) {
  const timer = setInterval(tick, 5000);
  return () => clearInterval(timer);
}

function relative(time: string): string {
  const ms = Date.now() - Date.parse(time);
  if (Math.abs(ms) < 60_000) return ms < -5000 ? 'in a moment' : 'just now';
  return ms > 0 ? `${duration(ms)} ago` : `in ${duration(-ms)}`;
}

export const Time = ({ of }: { of: string }) => (
  <time dateTime={of} title={fullTime(of)}>
    {useSyncExternalStore(everyFewSeconds, () => relative(of))}
  </time>
);
