export { Administration, type NewOrganization } from './administration';
export { requireScope, SCOPES, type Caller, type Scope } from './caller';
export { Credentials, missingCredential } from './credentials';
export { Directory, type Environment, type Workspace } from './directory';
