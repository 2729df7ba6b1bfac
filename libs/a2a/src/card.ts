import { AgentCard, canonicalizeAgentCard } from '@a2a-js/sdk';
import { VERSION } from '@blotter/config';
import type { SkillInfo } from '@blotter/skills';
import { sign, type KeyObject } from 'node:crypto';
import { canonicalJson } from './canonical-json';
import type { Dialect } from './dialect';
import type { Endpoint } from './endpoints';

export interface CardFacts {
  publicUrl: string;
  grpcAddress?: string;
  oauth: { authorizationUrl: string; tokenUrl: string; metadataUrl: string; scopes: Record<string, string> };
  skills: readonly SkillInfo[];
  mediaTypes: readonly string[];
  signer: { key: KeyObject; kid: string; jku: string };
}

const API_KEY = { name: 'X-API-Key', description: 'A Blotter API key.' };
const BEARER = { scheme: 'Bearer', description: 'A Blotter API key or an OAuth access token.' };

/** An endpoint's signed card, in one version of the protocol. */
export function agentCard(facts: CardFacts, endpoint: Endpoint, { version }: Dialect): object {
  const card = {
    ...commonFields(facts),
    ...(version === '1.0' ? v1Fields(facts, endpoint) : v03Fields(facts, endpoint)),
  };
  // The official JavaScript client verifies a card after parsing it, which loses the security schemes. So a 1.0 card is
  // signed both as it is and as that client sees it.
  const payloads =
    version === '1.0'
      ? [card as unknown as AgentCard, AgentCard.fromJSON(card)].map(canonicalizeAgentCard)
      : [canonicalJson(card)];
  const { key, ...names } = facts.signer;
  const header = base64url(JSON.stringify({ alg: 'EdDSA', typ: 'JOSE', ...names }));
  const signatures = [...new Set(payloads)].map((payload) => ({
    protected: header,
    signature: sign(null, Buffer.from(`${header}.${base64url(payload)}`), key).toString('base64url'),
  }));
  return { ...card, signatures };
}

function commonFields({ skills, mediaTypes }: CardFacts) {
  return {
    name: 'Blotter',
    description: 'Finds and redacts personal data in text and files, on durable tasks with an audit trail.',
    version: VERSION,
    defaultInputModes: mediaTypes,
    defaultOutputModes: mediaTypes,
    skills: skills.map(({ id, name, description, tags = [id], examples, inputModes, outputModes }) => ({
      id,
      name,
      description,
      tags,
      examples,
      inputModes,
      outputModes,
    })),
  };
}

function v1Fields(facts: CardFacts, endpoint: Endpoint) {
  const { authorizationCode, clientCredentials } = oauthFlows(facts.oauth);
  const oauth2MetadataUrl = facts.oauth.metadataUrl;
  const securitySchemes = {
    apiKey: { apiKeySecurityScheme: { ...API_KEY, location: 'header' } },
    bearer: { httpAuthSecurityScheme: BEARER },
    // In 1.0 a scheme has one flow.
    oauth2: { oauth2SecurityScheme: { flows: { authorizationCode }, oauth2MetadataUrl } },
    oauth2Client: { oauth2SecurityScheme: { flows: { clientCredentials }, oauth2MetadataUrl } },
  };
  return {
    supportedInterfaces: interfacesOf(facts, endpoint),
    capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: true },
    securitySchemes,
    securityRequirements: Object.keys(securitySchemes).map((name) => ({
      schemes: { [name]: { list: scopesFor(name, facts) } },
    })),
  };
}

function v03Fields(facts: CardFacts, endpoint: Endpoint) {
  const url = facts.publicUrl + endpoint.path;
  const securitySchemes = {
    apiKey: { type: 'apiKey', in: 'header', ...API_KEY },
    bearer: { type: 'http', ...BEARER },
    oauth2: { type: 'oauth2', flows: oauthFlows(facts.oauth), oauth2MetadataUrl: facts.oauth.metadataUrl },
  };
  return {
    protocolVersion: '0.3.0',
    url,
    preferredTransport: 'JSONRPC',
    additionalInterfaces: [{ url, transport: 'JSONRPC' }],
    // For a 1.0 client that asks for the card without saying its version.
    supportedInterfaces: interfacesOf(facts, endpoint),
    capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: true },
    supportsAuthenticatedExtendedCard: true,
    securitySchemes,
    security: Object.keys(securitySchemes).map((name) => ({ [name]: scopesFor(name, facts) })),
  };
}

/** A2A took these shapes from OpenAPI. */
export const oauthFlows = ({ authorizationUrl, tokenUrl, scopes }: CardFacts['oauth']) => ({
  authorizationCode: { authorizationUrl, tokenUrl, scopes },
  clientCredentials: { tokenUrl, scopes },
});

const scopesFor = (scheme: string, { oauth }: CardFacts): string[] =>
  scheme.startsWith('oauth2') ? Object.keys(oauth.scopes) : [];

function interfacesOf({ publicUrl, grpcAddress }: CardFacts, { path, versions }: Endpoint) {
  const url = publicUrl + path;
  return [
    { url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
    { url: `${url}/v1`, protocolBinding: 'HTTP+JSON', protocolVersion: '1.0' },
    { url: grpcAddress, protocolBinding: 'GRPC', protocolVersion: '1.0' },
    { url, protocolBinding: 'JSONRPC', protocolVersion: '0.3' },
  ].filter(({ url, protocolVersion }) => url && versions.some((version) => version === protocolVersion));
}

const base64url = (text: string): string => Buffer.from(text).toString('base64url');
