/** How many results each worker may have waiting behind a slow item. */
const AHEAD = 16;

/** Shares the items among the workers, and gives the outcomes in the items' order. */
export async function* inOrder<Worker, Item, Result>(
  workers: readonly Worker[],
  items: readonly Item[],
  work: (worker: Worker, item: Item) => Promise<Result>,
): AsyncGenerator<[Item, PromiseSettledResult<Result>]> {
  const idle = [...workers];
  const outcomes = new Map<number, Promise<PromiseSettledResult<Result>>>();
  let started = 0;

  function startMore(): void {
    while (idle.length > 0 && started < items.length && outcomes.size < AHEAD * workers.length) {
      const worker = idle.pop()!;
      const outcome = Promise.allSettled([work(worker, items[started]!)]).then(([settled]) => {
        idle.push(worker);
        startMore();
        return settled;
      });
      outcomes.set(started++, outcome);
    }
  }

  for (const [index, item] of items.entries()) {
    startMore();
    const outcome = await outcomes.get(index)!;
    outcomes.delete(index);
    yield [item, outcome];
  }
}
