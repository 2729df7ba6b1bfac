/** A result for people: a list as a table, anything else as a field a line. */
export function format(result: object): string {
  const entries: [string, unknown][] = Object.entries(result);
  const last = entries.at(-1)?.[1];
  if (entries.length > 2 || !Array.isArray(last)) return table(entries.map(([name, value]) => [name, cell(value)]));
  const items = last as Record<string, unknown>[];
  if (items.length === 0) return 'None.';
  return table([Object.keys(items[0]!), ...items.map((item) => Object.values(item).map(cell))]);
}

function cell(value: unknown): string {
  if (value == null) return '-';
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) return value.map(cell).join(', ') || '-';
  if (typeof value === 'string') return value;
  const { id, name } = value as { id?: string; name?: string };
  return id ? `${id} (${name})` : JSON.stringify(value);
}

function table(rows: string[][]): string {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  return rows
    .map((row) =>
      row
        .map((text, column) => text.padEnd(widths[column]!))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
