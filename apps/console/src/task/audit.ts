import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { request, withQuery } from '../api/http';
import { contentKey, LIVE, LIVE_MS } from '../api/queries';
import type { Replayed, Trail } from '../api/types';
import { useScope } from '../session/session';

const pathOf = (id: string) => `/api/audit/tasks/${encodeURIComponent(id)}`;

export function useTrail(id: string) {
  return useQuery({
    queryKey: [LIVE, 'trail', id],
    queryFn: () => request<Trail>(`${pathOf(id)}/events`),
    enabled: useScope('audit'),
    refetchInterval: ({ state }) => state.data !== undefined && LIVE_MS,
  });
}

/** The task at a version. The past does not change, and a look at its content is recorded, so each is read once. */
export function useReplay(id: string, version: number | undefined, content: boolean) {
  return useQuery({
    queryKey: [...(content ? contentKey(id) : ['facts', id]), version],
    queryFn: () => request<Replayed>(withQuery(pathOf(id), { version, content: content ? undefined : false })),
    enabled: version !== undefined,
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });
}
