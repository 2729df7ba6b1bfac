/** The bytes of write-ahead log that PostgreSQL writes while the work is done. */
export async function walOf(installation, work) {
  const position = async () =>
    Number((await installation.sql(`SELECT pg_current_wal_insert_lsn() - '0/0' AS bytes`))[0].bytes);
  const before = await position();
  await work();
  return (await position()) - before;
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
