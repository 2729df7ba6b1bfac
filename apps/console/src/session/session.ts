import { queryOptions } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { cache, hasStatus, request, SESSION } from '../api/http';
import type { Scope, Session } from '../api/types';
import { forgetDrafts } from '../ui/use-draft';

const CHECK_MS = 5000;

export const SessionContext = createContext<Session | null>(null);

export const useSession = (): Session => use(SessionContext)!;

export const useScope = (scope: Scope): boolean => useSession().user.scopes.includes(scope);

/** Who is signed in, and with which rights. */
export const standingOf = (session?: Session | null) => session && `${session.user.id} ${session.user.scopes.join()}`;

/** Nothing that was shown stays in memory for the next user, or for the same with other scopes. */
export function changeSession(session: Session | null): void {
  forgetDrafts();
  cache.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION[0] });
  cache.setQueryData(SESSION, session);
}

export const sessionQuery = queryOptions({
  queryKey: SESSION,
  refetchInterval: ({ state }) => (state.data ? CHECK_MS : false),
  async queryFn() {
    const session = await request<Session>('/api/session').catch((error: unknown) => {
      if (hasStatus(error, 401)) return null;
      throw error;
    });
    if (standingOf(session) !== standingOf(cache.getQueryData<Session | null>(SESSION) ?? null)) changeSession(session);
    return session;
  },
});
