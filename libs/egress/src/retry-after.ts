/** How long a `Retry-After` header asks to wait. It holds seconds or a date. */
export function retryAfterMs(header: string | string[] | null | undefined): number | undefined {
  if (typeof header !== 'string') return undefined;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
