import { useQuery } from '@tanstack/react-query';
import { CLIENTS, KEYS, listQuery, USERS } from '../admin/credentials';
import { useScope, useSession } from '../session/session';
import { isId, shortId } from '../ui/format';

/** The log holds only ids. An admin, who may list the credentials, sees their names. */
export function useActorNames(): (actor: string) => string {
  const [{ user }, enabled] = [useSession(), useScope('admin')];
  const keys = useQuery({ ...listQuery(KEYS), enabled }).data ?? [];
  const users = useQuery({ ...listQuery(USERS), enabled }).data ?? [];
  const clients = useQuery({ ...listQuery(CLIENTS), enabled }).data ?? [];
  const names = new Map([
    ...keys.map(({ id, name }) => [id, `${name} (key)`] as const),
    ...[user, ...users].map(({ id, email }) => [id, email] as const),
    ...clients.map(({ clientId, name }) => [clientId, `${name} (client)`] as const),
  ]);
  // A user's OAuth token acts as USER.CLIENT.
  return (actor) =>
    actor
      .split('.')
      .map((id) => names.get(id) ?? (isId(id) ? shortId(id) : id))
      .join(' through ');
}
