import type { CardFacts } from '@blotter/a2a';

export const AUTHORIZE_PATH = '/api/v1/a2a/oauth/authorize';
export const TOKEN_PATH = '/api/v1/a2a/oauth/token';
export const METADATA_PATH = '/.well-known/oauth-authorization-server';
export const CONSENT_PATH = '/oauth/consent';

/** The one scope that a token can have. */
export const SCOPE = 'a2a';

export const CLIENT_AUTH_METHODS = ['client_secret_basic', 'client_secret_post'] as const;

export const oauthFacts = (publicUrl: string): CardFacts['oauth'] => ({
  authorizationUrl: publicUrl + AUTHORIZE_PATH,
  tokenUrl: publicUrl + TOKEN_PATH,
  metadataUrl: publicUrl + METADATA_PATH,
  scopes: { [SCOPE]: 'Send, read and cancel tasks.' },
});
