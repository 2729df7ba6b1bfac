import { isRunning } from '@blotter/tasks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useScope } from '../session/session';
import { getTask } from './a2a';
import { cache, request, withQuery } from './http';
import type { Statistics, Summary, SummaryPage, Workspace } from './types';

export const LIVE_MS = 2000;
const RUNNING_MS = 400;

/** Whatever is polled about tasks has a key that begins with this. */
export const LIVE = 'live';

export const refreshTasks = () => cache.invalidateQueries({ queryKey: [LIVE] });

export type Search = Partial<Record<'id' | 'contextId' | 'state' | 'workspaceId' | 'since' | 'before', string>>;

export const searchTasks = (search: Search & { cursor?: string }) =>
  request<SummaryPage>(withQuery('/api/tasks', search));

/** Null once the task is gone. It holds nobody else's raw values, so polling it records nothing. */
export function useSummary(id: string) {
  return useQuery({
    queryKey: [LIVE, 'summary', id],
    queryFn: async () => (await searchTasks({ id })).tasks[0] ?? null,
    refetchInterval: ({ state: { data } }) => data !== null && (data && isRunning(data.state) ? RUNNING_MS : LIVE_MS),
  });
}

export const contentKey = (id: string) => ['content', id];

/** Reading another's raw values is recorded, so the content is read once for each change of state and never polled. */
export function useContent({ id, state, changedAt }: Summary) {
  return useQuery({
    queryKey: [...contentKey(id), state, changedAt],
    queryFn: () => getTask(id),
    enabled: useScope('a2a'),
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });
}

export const WORKSPACES = ['workspaces'];

export function useWorkspaces() {
  return useQuery({
    queryKey: WORKSPACES,
    queryFn: async () => (await request<{ workspaces: Workspace[] }>('/api/workspaces?archived=true')).workspaces,
    staleTime: 30_000,
  });
}

export interface Place {
  workspaceId: string;
  environmentId: string;
  label: string;
  archived: boolean;
}

/** Every environment, the default one first. */
export const placesOf = (workspaces: Workspace[] = []): Place[] =>
  workspaces.flatMap(({ id, name, archived, environments }) =>
    environments.map((each) => ({
      workspaceId: id,
      environmentId: each.id,
      label: `${name} / ${each.name}`,
      archived: Boolean(archived ?? each.archived),
    })),
  );

export function useStatistics(minutes: number) {
  return useQuery({
    queryKey: [LIVE, 'statistics', minutes],
    queryFn: () => request<Statistics>(withQuery('/api/statistics', { minutes })),
    refetchInterval: 2 * LIVE_MS,
    placeholderData: keepPreviousData,
  });
}
