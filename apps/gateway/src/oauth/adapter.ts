import type { OAuthClients, OAuthRecords } from '@blotter/identity';
import { errors, type Adapter, type AdapterFactory, type AdapterPayload } from 'oidc-provider';
import { SCOPE } from './paths';

const nothing = () => Promise.resolve(undefined);

const KEEPS_NOTHING: Adapter = {
  upsert: nothing,
  find: nothing,
  findByUid: nothing,
  findByUserCode: nothing,
  consume: nothing,
  destroy: nothing,
  revokeByGrantId: nothing,
};

/** Where the provider keeps each kind of its records. */
export function adapterOn(records: OAuthRecords, clients: OAuthClients): AdapterFactory {
  return (kind) => {
    // Blotter's own session says who is signed in. Without one of the provider's, every request asks for consent.
    if (kind === 'Session') return KEEPS_NOTHING;
    if (kind === 'Client') return { ...KEEPS_NOTHING, find: (id) => clientMetadata(clients, id) };
    return {
      ...KEEPS_NOTHING,
      upsert: (id, payload, seconds) => records.save(kind, id, payload, seconds ?? 0),
      find: (id) => records.find<AdapterPayload>(kind, id),
      destroy: (id) => records.remove(id),
      revokeByGrantId: (grantId) => records.removeIssuedUnder(kind, grantId),
      async consume(id) {
        // The provider checks and then consumes, so two gateways could both pass its check.
        if (!(await records.consume(id))) throw new errors.InvalidGrant('authorization code already consumed');
      },
    };
  };
}

async function clientMetadata(clients: OAuthClients, id: string): Promise<AdapterPayload | undefined> {
  const client = await clients.active(id);
  if (!client) return undefined;
  return {
    client_id: client.id,
    client_secret: client.secretHash,
    grant_types: client.grants,
    response_types: client.grants.includes('authorization_code') ? ['code'] : [],
    redirect_uris: client.redirectUris,
    scope: SCOPE,
  };
}
