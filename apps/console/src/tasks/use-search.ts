import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { LIVE, LIVE_MS, searchTasks, type Search } from '../api/queries';
import type { SummaryPage } from '../api/types';
import { isId } from '../ui/format';
import { useDraft } from '../ui/use-draft';

export interface Criteria extends Omit<Search, 'id' | 'contextId'> {
  /** The id of a task or of a context. */
  id?: string;
  /** Moves with the clock, unlike `since`. */
  lastMinutes?: number;
}

async function find({ id, lastMinutes, ...filters }: Criteria, cursor?: string): Promise<SummaryPage> {
  const exact = id && isId(id) && (await searchTasks({ id: id.toLowerCase() }));
  if (exact && exact.tasks.length > 0) return exact;
  const since = lastMinutes ? new Date(Date.now() - lastMinutes * 60_000).toISOString() : filters.since;
  return searchTasks({ ...filters, contextId: id, since, cursor });
}

/** One page of tasks, kept fresh, and the ways to the pages beside it. */
export function useSearch(criteria: Criteria, live = true) {
  const key = JSON.stringify(criteria);
  const [trail, setTrail] = useDraft(`pages of ${location.pathname}`, { key, cursors: [] as string[] });
  const cursors = trail.key === key ? trail.cursors : [];
  const query = useQuery({
    queryKey: [LIVE, 'search', criteria, cursors.at(-1)],
    queryFn: () => find(criteria, cursors.at(-1)),
    refetchInterval: live && LIVE_MS,
    refetchOnWindowFocus: live,
    placeholderData: keepPreviousData,
  });
  const next = query.isPlaceholderData ? undefined : query.data?.nextCursor;
  return {
    query,
    newer: cursors.length > 0 ? () => setTrail({ key, cursors: cursors.slice(0, -1) }) : undefined,
    older: next ? () => setTrail({ key, cursors: [...cursors, next] }) : undefined,
  };
}
