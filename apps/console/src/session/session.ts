import { queryOptions } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { cache, hasStatus, request, SESSION } from '../api/http';
import type { Scope, Session } from '../api/types';

export const SessionContext = createContext<Session | null>(null);

export const useSession = (): Session => use(SessionContext)!;

export const useScope = (scope: Scope): boolean => useSession().user.scopes.includes(scope);

/** Nothing that one user was shown stays in memory for the next. */
export function changeSession(session: Session | null): void {
  cache.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION[0] });
  cache.setQueryData(SESSION, session);
}

export const sessionQuery = queryOptions({
  queryKey: SESSION,
  async queryFn() {
    const session = await request<Session>('/api/session').catch((error: unknown) => {
      if (hasStatus(error, 401)) return null;
      throw error;
    });
    if (session?.user.id !== cache.getQueryData<Session | null>(SESSION)?.user.id) changeSession(session);
    return session;
  },
});
