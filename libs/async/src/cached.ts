import { LRUCache } from 'lru-cache';

const MAX_KEYS = 10_000;
const RENEW_FROM = 0.8;

interface Answer<T> {
  value: Promise<T>;
  askedAt: number;
  renewed?: boolean;
}

/**
 * Shares each look-up, under way or done, for `ms` from its start. So no answer is based on data older than that, and
 * a failure is never kept. An answer in use is renewed shortly before its end, so that busy callers never wait.
 */
export function cached<T>(ms: number, lookUp: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const answers = new LRUCache<string, Answer<T>>({ max: MAX_KEYS });
  const ask = (key: string): Answer<T> => ({ askedAt: performance.now(), value: lookUp(key) });

  function askAnew(key: string): Answer<T> {
    const answer = ask(key);
    answers.set(key, answer);
    answer.value.catch(() => answers.peek(key) === answer && answers.delete(key));
    return answer;
  }

  function renew(key: string, old: Answer<T>): void {
    old.renewed = true;
    const next = ask(key);
    next.value.then(
      () => answers.peek(key) === old && answers.set(key, next),
      () => undefined,
    );
  }

  return (key) => {
    const answer = answers.get(key);
    const age = answer ? performance.now() - answer.askedAt : Infinity;
    if (!answer || age > ms) return askAnew(key).value;
    if (age > RENEW_FROM * ms && !answer.renewed) renew(key, answer);
    return answer.value;
  };
}
