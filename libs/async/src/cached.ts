/**
 * Shares each look-up, under way or done, for `ms` from its start. So no answer is based on data older than that, and
 * a failure is never kept.
 */
export function cached<T>(ms: number, lookUp: (key: string) => Promise<T>): (key: string) => Promise<T> {
  let answers = new Map<string, Promise<T>>();
  let since = 0;
  return (key) => {
    if (performance.now() - since > ms) [answers, since] = [new Map<string, Promise<T>>(), performance.now()];
    let answer = answers.get(key);
    if (!answer) {
      const current = answers;
      current.set(key, (answer = lookUp(key)));
      answer.catch(() => current.delete(key));
    }
    return answer;
  };
}
