// What the API and the command line give out.
import {
  ADDRESS,
  EMAIL,
  FLAG,
  GRANT_LIST,
  HOURS,
  ID,
  many,
  NAME,
  nested,
  OBJECT,
  REDIRECT_URIS,
  REVISION,
  SCOPE_LIST,
  TEXT,
  TIME,
} from './kinds';
import { Field } from './shape';

const nullable = true;
const ONCE = { about: 'Shown only this once.' };

export class Named {
  @Field(ID) id!: string;
  @Field(NAME) name!: string;
}

export class OrganizationView extends Named {
  @Field(FLAG) apiEnabled!: boolean;
  @Field(TIME) createdAt!: Date;
}

export class NewOrganization {
  @Field(ID) organizationId!: string;
  @Field(ID) workspaceId!: string;
  @Field(ID) environmentId!: string;
  @Field(TEXT, ONCE) apiKey!: string;
}

class Archivable extends Named {
  @Field(FLAG, { optional: true, about: 'Given only when it is true.' }) archived?: boolean;
}

export class WorkspaceView extends Archivable {
  @Field(many(Archivable)) environments!: Archivable[];
}

export class WorkspaceList {
  @Field(ID) organizationId!: string;
  @Field(many(WorkspaceView)) workspaces!: WorkspaceView[];
}

class ServiceView {
  @Field(ADDRESS) url!: string;
  @Field(FLAG) hasToken!: boolean;
}

export class EnvironmentView extends Named {
  @Field(ID) workspaceId!: string;
  @Field(REVISION) revision!: number;
  @Field(FLAG) archived!: boolean;
  @Field(NAME, { nullable }) defaultSkill!: string | null;
  @Field(OBJECT, { nullable }) policy!: object | null;
  @Field(FLAG) locked!: boolean;
  @Field(HOURS, { nullable }) ttlHours!: number | null;
  @Field(nested(ServiceView), { nullable }) delegate!: ServiceView | null;
  @Field(nested(ServiceView), { nullable }) llm!: ServiceView | null;
}

class Revocable {
  @Field(TIME) createdAt!: Date;
  @Field(TIME, { nullable }) revokedAt!: Date | null;
}

export class KeyView extends Revocable {
  @Field(ID) id!: string;
  @Field(NAME) name!: string;
  @Field(SCOPE_LIST) scopes!: string[];
  @Field(TIME, { nullable, about: 'To the minute.' }) lastUsedAt!: Date | null;
}

export class KeyWithSecret extends KeyView {
  @Field(TEXT, ONCE) apiKey!: string;
}

export class KeyList {
  @Field(many(KeyView)) keys!: KeyView[];
}

export class UserView extends Revocable {
  @Field(ID) id!: string;
  @Field(REVISION) revision!: number;
  @Field(EMAIL) email!: string;
  @Field(SCOPE_LIST) scopes!: string[];
}

export class UserWithSecret extends UserView {
  @Field(TEXT, { optional: true, about: 'A random password, shown only this once.' }) password?: string;
}

export class UserList {
  @Field(many(UserView)) users!: UserView[];
}

export class OAuthClientView extends Revocable {
  @Field(ID) clientId!: string;
  @Field(NAME) name!: string;
  @Field(REDIRECT_URIS) allowedRedirectUris!: string[];
  @Field(GRANT_LIST) grants!: string[];
}

export class OAuthClientWithSecret extends OAuthClientView {
  @Field(TEXT, ONCE) clientSecret!: string;
}

export class OAuthClientList {
  @Field(many(OAuthClientView)) clients!: OAuthClientView[];
}

class PrincipalView extends Named {
  @Field(TEXT, { about: 'user, key or client.' }) kind!: string;
}

export class PrincipalList {
  @Field(many(PrincipalView)) principals!: PrincipalView[];
}

class ConsentView {
  @Field(TEXT) id!: string;
  @Field(ID) userId!: string;
  @Field(EMAIL) email!: string;
  @Field(ID) clientId!: string;
  @Field(NAME) clientName!: string;
  @Field(TIME) expiresAt!: Date;
}

export class ConsentList {
  @Field(many(ConsentView)) consents!: ConsentView[];
}

export class SessionView {
  @Field(nested(UserView)) user!: UserView;
  @Field(nested(OrganizationView)) organization!: OrganizationView;
  @Field(TEXT, { about: 'Send it as X-CSRF-Token with every method but GET.' }) csrfToken!: string;
  @Field(TIME) expiresAt!: Date;
}
