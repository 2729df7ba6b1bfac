import { useQuery } from '@tanstack/react-query';
import { request } from '../api/http';
import type { Named } from '../api/types';
import { useSession } from '../session/session';
import { isId, shortId } from '../ui/format';

const PATH = '/api/principals';

/** The log holds only ids. Auditors, reviewers and admins see their names. */
export function useActorNames(): (actor: string) => string {
  const { user } = useSession();
  const { data } = useQuery({
    queryKey: [PATH],
    queryFn: () => request<{ principals: (Named & { kind: string })[] }>(PATH),
    enabled: user.scopes.some((scope) => scope !== 'a2a'),
    staleTime: 5000,
  });
  const names = new Map([[user.id, user.email]]);
  for (const { id, name, kind } of data?.principals ?? []) names.set(id, kind === 'user' ? name : `${name} (${kind})`);
  // A user's OAuth token acts as USER.CLIENT.
  return (actor) =>
    actor
      .split('.')
      .map((id) => names.get(id) ?? (isId(id) ? shortId(id) : id))
      .join(' through ');
}
