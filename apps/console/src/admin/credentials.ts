import { queryOptions } from '@tanstack/react-query';
import { request } from '../api/http';
import type { Named, Scope } from '../api/types';

export interface Revocable {
  createdAt: string;
  revokedAt: string | null;
}

export type Key = Revocable & Named & { scopes: Scope[]; lastUsedAt: string | null };
export type User = Revocable & { id: string; revision: number; email: string; scopes: Scope[] };
export type Client = Revocable & { clientId: string; name: string; allowedRedirectUris: string[]; grants: string[] };

/** Keys, clients and users are listed, made, renewed and revoked alike. */
export interface Kind<Item> {
  noun: string;
  path: string;
  /** The field of the list's reply. */
  list: string;
  idOf: (item: Item) => string;
  nameOf: (item: Item) => string;
  /** The fields of a reply that are shown once, each with its label. */
  secrets: Record<string, string>;
  renewal: { label: string; route: string; effect: string };
  revocation: string;
}

export const KEYS: Kind<Key> = {
  noun: 'key',
  path: '/api/keys',
  list: 'keys',
  idOf: ({ id }) => id,
  nameOf: ({ name }) => name,
  secrets: { apiKey: 'API key' },
  renewal: {
    label: 'Rotate',
    route: 'rotate',
    effect: 'The old secret stops working at once. The key keeps its tasks.',
  },
  revocation: 'It stops working at once. The tasks that it sent go on.',
};

export const CLIENTS: Kind<Client> = {
  noun: 'client',
  path: '/api/v1/a2a/oauth-clients',
  list: 'clients',
  idOf: ({ clientId }) => clientId,
  nameOf: ({ name }) => name,
  secrets: { clientId: 'Client id', clientSecret: 'Client secret' },
  renewal: { label: 'Rotate', route: 'rotate', effect: 'The old secret and all tokens of the client stop working.' },
  revocation: 'Its secret and all its tokens stop working at once.',
};

export const USERS: Kind<User> = {
  noun: 'user',
  path: '/api/users',
  list: 'users',
  idOf: ({ id }) => id,
  nameOf: ({ email }) => email,
  secrets: { email: 'Email', password: 'Password' },
  renewal: { label: 'Reset', route: 'password', effect: 'They get a new password, and are signed out everywhere.' },
  revocation: 'They are signed out everywhere, and cannot sign in again.',
};

export const listQuery = <Item>({ path, list }: Kind<Item>) =>
  queryOptions({
    queryKey: [path],
    queryFn: async () => (await request<Record<string, Item[]>>(path))[list]!,
    staleTime: 5000,
  });
