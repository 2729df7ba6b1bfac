import { logError, type Settings } from '@blotter/config';
import { sha256, type Keyring } from '@blotter/crypto';
import { SCOPES, type OAuthClients, type OAuthRecords } from '@blotter/identity';
import { timingSafeEqual } from 'node:crypto';
import { errors, Provider, type Client, type Configuration } from 'oidc-provider';
import { adapterOn } from './adapter';
import { pageAfter } from './last-answer';
import { errorPage, PAGE_HEADERS } from './pages';
import { AUTHORIZE_PATH, CLIENT_AUTH_METHODS, CONSENT_PATH, SCOPE, TOKEN_PATH } from './paths';

const TOKEN_SECONDS = 3600;
const CODE_SECONDS = 600;
const CONSENT_SECONDS = 900;
const OFF = { enabled: false };

/** Plain OAuth 2 with opaque tokens. What the library has of OpenID Connect is switched off or out of reach. */
export function createProvider(
  { publicUrl }: Settings,
  keyring: Keyring,
  records: OAuthRecords,
  clients: OAuthClients,
): Provider {
  const provider = new Provider(publicUrl, { ...configuration(keyring), adapter: adapterOn(records, clients) });
  provider.proxy = true;
  provider.on('server_error', (_context, error) => logError('An OAuth request failed', error));

  // What the provider holds as a client's secret is its hash.
  provider.Client.prototype.compareClientSecret = function (this: Client, actual: string) {
    return timingSafeEqual(Buffer.from(sha256(actual)), Buffer.from(this.clientSecret!));
  };

  provider.use(async (context, next) => {
    // The settings say whether cookies are secure, whatever a caller or a proxy claims.
    context.req.headers['x-forwarded-proto'] = new URL(publicUrl).protocol.slice(0, -1);
    delete context.req.headers['x-forwarded-host'];
    if (context.path === AUTHORIZE_PATH && !context.query.scope) context.query = { ...context.query, scope: SCOPE };
    await next();
    if (context.path === TOKEN_PATH && context.status === 200) Object.assign(context.body as object, { scope: SCOPE });
  });
  return provider;
}

function configuration(keyring: Keyring): Configuration {
  return {
    routes: { authorization: AUTHORIZE_PATH, token: TOKEN_PATH },
    scopes: [...SCOPES],
    extraParams: {
      // The provider itself drops a scope that it does not know.
      scope({ query }) {
        const other = String(query.scope)
          .split(' ')
          .find((scope) => scope && scope !== SCOPE);
        if (other) throw new errors.InvalidScope(`the only scope is ${SCOPE}`, other);
      },
    },
    responseTypes: ['code'],
    clientAuthMethods: [...CLIENT_AUTH_METHODS],
    pkce: { required: () => false },
    allowOmittingSingleRegisteredRedirectUri: false,
    features: {
      clientCredentials: { enabled: true },
      devInteractions: OFF,
      dPoP: OFF,
      pushedAuthorizationRequests: OFF,
      resourceIndicators: OFF,
      rpInitiatedLogout: OFF,
      userinfo: OFF,
    },
    ttl: {
      AccessToken: TOKEN_SECONDS,
      ClientCredentials: TOKEN_SECONDS,
      AuthorizationCode: CODE_SECONDS,
      Grant: CONSENT_SECONDS + CODE_SECONDS,
      Interaction: CONSENT_SECONDS,
      Session: 1,
    },
    expiresWithSession: () => false,
    clientBasedCORS: () => false,
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    interactions: { url: (_context, { uid }) => `${CONSENT_PATH}/${uid}` },
    cookies: { keys: [keyring.derive('oauth', 'cookies').toString('base64url')] },
    // Nothing is signed with it, but without one the provider falls back to a published key.
    jwks: { keys: [keyring.signingKey('oauth').export({ format: 'jwk' })] },
    clientDefaults: { id_token_signed_response_alg: 'EdDSA' },
    renderError(context, { error, error_description: description }, thrown) {
      context.set(PAGE_HEADERS);
      context.body =
        thrown instanceof errors.SessionNotFound
          ? pageAfter(context.path, context.headers.cookie)
          : errorPage(`${description ?? 'The request failed'} (${error}).`);
    },
  };
}
