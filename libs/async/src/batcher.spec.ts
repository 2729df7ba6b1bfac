import { Batcher } from '.';

function recording(options = {}) {
  const batches = [];
  const flush = async (items) => {
    batches.push(items);
    if (items.includes('bad')) throw new Error('bad item');
    return items.map((item) => item.toUpperCase());
  };
  const batcher = new Batcher({ flush, ...options });
  return { batches, addAll: (items) => Promise.all(items.map((item) => batcher.add(item).catch(() => 'failed'))) };
}

describe('Batcher', () => {
  it('gives each caller its own result from one batch', async () => {
    const { batches, addAll } = recording();
    expect(await addAll(['a', 'b', 'c'])).toEqual(['A', 'B', 'C']);
    expect(batches).toHaveLength(1);
  });

  it('keeps items that share a key apart, in their order', async () => {
    const { batches, addAll } = recording({ keysOf: (item) => [item[0]] });
    await addAll(['a1', 'a2', 'b1', 'a3']);
    expect(batches).toEqual([['a1', 'b1'], ['a2'], ['a3']]);
  });

  it('closes a batch at its weight', async () => {
    const { batches, addAll } = recording({ weightOf: (item) => item.length / 4 });
    await addAll(['aaaaa', 'bb', 'cc', 'd']);
    expect(batches).toEqual([['aaaaa'], ['bb', 'cc'], ['d']]);
  });

  it("does not let one item's fault fail its neighbours", async () => {
    expect(await recording({ isItemFault: () => true }).addAll(['a', 'bad', 'c', 'd'])).toEqual([
      'A',
      'failed',
      'C',
      'D',
    ]);
  });

  it('fails a whole batch at once in an outage', async () => {
    const { batches, addAll } = recording({ isItemFault: () => false });
    expect(await addAll(['a', 'bad'])).toEqual(['failed', 'failed']);
    expect(batches).toHaveLength(1);
  });
});
