const WIDTH = 24;

/** One line on standard error, drawn only on a terminal. */
export function progressBar(label: string) {
  const draw = (line: string) =>
    void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`));
  return {
    update: (done: number, total: number) =>
      draw(
        `[${'#'.repeat(Math.round((WIDTH * done) / Math.max(total, done, 1))).padEnd(WIDTH)}] ${done}/${total} ${label}`,
      ),
    clear: () => draw(''),
  };
}
