const OIDS = { bytea: 17, int: 23, text: 25 };
const HEADER_BYTES = 20;

interface Elements {
  bytea: Buffer;
  int: number;
  text: string;
}

/**
 * An array parameter in PostgreSQL's binary format, which the driver sends as it is. Its own text format would quote
 * every string and double every byte, for the server to undo.
 */
export function binaryArray<Type extends keyof Elements, Item>(
  type: Type,
  items: readonly Item[],
  valueOf: (item: Item) => Elements[Type] | undefined,
): Buffer {
  const values = items.map(valueOf);
  const sizes = values.map((value) =>
    value === undefined ? -1 : typeof value === 'number' ? 4 : Buffer.byteLength(value),
  );
  const array = Buffer.allocUnsafe(sizes.reduce((sum, size) => sum + 4 + Math.max(size, 0), HEADER_BYTES));
  let offset = 0;
  // One dimension, which may hold nulls, of this type and length, counted from 1.
  for (const field of [1, 1, OIDS[type], values.length, 1]) offset = array.writeInt32BE(field, offset);
  values.forEach((value: Elements[keyof Elements] | undefined, index) => {
    offset = array.writeInt32BE(sizes[index]!, offset);
    if (typeof value === 'number') offset = array.writeInt32BE(value, offset);
    else if (typeof value === 'string') offset += array.write(value, offset);
    else if (value) offset += value.copy(array, offset);
  });
  return array;
}
