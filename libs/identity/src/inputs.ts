// What the API and the command line take.
import type { Scope } from './caller';
import * as kinds from './kinds';
import { Field } from './shape';

const optional = true;
const nullable = true;
const FROM_REVISION = { optional, about: 'The one that the change was made from. After a later change it gets 409.' };
const ARCHIVED = { optional, about: 'An archived one takes no new tasks.' };

export class NameInput {
  @Field(kinds.NAME) name!: string;
}

export class OrganizationChange {
  @Field(kinds.NAME, { optional }) name?: string;
  @Field(kinds.FLAG, { optional, about: 'Whether API keys and OAuth tokens are let in.' }) apiEnabled?: boolean;
}

export class WorkspaceChange {
  @Field(kinds.NAME, { optional }) name?: string;
  @Field(kinds.FLAG, ARCHIVED) archived?: boolean;
}

export class ServiceInput {
  @Field(kinds.ADDRESS) url!: string;
  @Field(kinds.TOKEN, { optional, about: 'Sent as a bearer token, and never shown again.' }) token?: string;
}

export class EnvironmentChange extends WorkspaceChange {
  @Field(kinds.REVISION, FROM_REVISION) revision?: number;
  @Field(kinds.NAME, { optional, nullable, about: 'The skill of a message that names none.' })
  defaultSkill?: string | null;
  @Field(kinds.OBJECT, { optional, nullable, about: 'Replaces the whole redaction policy.' }) policy?: unknown;
  @Field(kinds.FLAG, { optional, about: 'Whether requests are refused a policy of their own.' }) locked?: boolean;
  @Field(kinds.HOURS, { optional, nullable, about: 'How long new tasks are kept once final. 0 keeps them.' })
  ttlHours?: number | null;
  @Field(kinds.nested(ServiceInput), { optional, nullable }) delegate?: unknown;
  @Field(kinds.nested(ServiceInput), { optional, nullable, about: 'The provider behind /openai/v1, by its base URL.' })
  llm?: unknown;
}

export class KeyInput {
  @Field(kinds.NAME, { optional }) name = 'API key';
  @Field(kinds.SCOPE_LIST, { optional, about: 'Defaults to a2a.' }) scopes: Scope[] = ['a2a'];
}

export class UserInput {
  @Field(kinds.EMAIL) email!: string;
  @Field(kinds.NEW_PASSWORD, { optional, about: 'Defaults to a random one, shown once.' }) password?: string;
  @Field(kinds.SCOPE_LIST, { optional, about: 'Defaults to a2a.' }) scopes: Scope[] = ['a2a'];
}

export class UserChange {
  @Field(kinds.REVISION, FROM_REVISION) revision?: number;
  @Field(kinds.SCOPE_LIST) scopes!: Scope[];
}

export class PasswordReset {
  @Field(kinds.NEW_PASSWORD, { optional, about: 'Defaults to a random one, shown once.' }) password?: string;
}

export class PasswordChange {
  @Field(kinds.PASSWORD) currentPassword!: string;
  @Field(kinds.NEW_PASSWORD) password!: string;
}

export class SignInInput {
  @Field(kinds.EMAIL) email!: string;
  @Field(kinds.PASSWORD) password!: string;
  @Field(kinds.ID, { optional, about: 'For an email and password that several organizations know.' })
  organizationId?: string;
}

export class OAuthClientInput extends NameInput {
  @Field(kinds.REDIRECT_URIS, { optional, about: 'Matched exactly.' }) allowedRedirectUris: string[] = [];
  @Field(kinds.GRANT_LIST, { optional, about: 'Defaults to authorization_code.' })
  grants: kinds.Grant[] = ['authorization_code'];
}
