import { isId } from '@blotter/crypto';
import { Egress } from '@blotter/egress';
import { invalid } from '@blotter/errors';
import * as identity from '@blotter/identity';
import { SkillCatalog } from '@blotter/skills';
import { CLI_ACTOR, withInstallation, type Installation } from '../installation';
import { format } from './format';

type Inputs = {
  [
    Name in keyof typeof identity as (typeof identity)[Name] extends identity.Shape ? Name : never
  ]: (typeof identity)[Name];
};

export interface CommonOptions {
  json?: boolean;
  org?: string;
}

/** What a command works with: the services and checks that the admin API has. */
export class Tools {
  readonly actor = CLI_ACTOR;
  readonly organizations: identity.Organizations;
  readonly workspaces: identity.Workspaces;
  readonly keys: identity.ApiKeys;
  readonly users: identity.Users;
  readonly clients: identity.OAuthClients;

  constructor(
    private readonly installation: Installation,
    private readonly options: CommonOptions,
  ) {
    const { db } = installation;
    this.organizations = new identity.Organizations(db);
    this.workspaces = new identity.Workspaces(db);
    this.keys = new identity.ApiKeys(db);
    this.users = new identity.Users(db);
    this.clients = new identity.OAuthClients(db);
  }

  async environments(): Promise<identity.Environments> {
    const { db, keyring, settings } = this.installation;
    return new identity.Environments(db, keyring, await SkillCatalog.load(settings.skills), new Egress(settings));
  }

  input<Name extends keyof Inputs>(shape: Name, value: object): InstanceType<Inputs[Name]> {
    return identity.readInput<object>(identity[shape], value) as InstanceType<Inputs[Name]>;
  }

  /** For the organization that `--org` names, or else the only one. */
  async admin(): Promise<identity.Admin> {
    const { org } = this.options;
    const matches = (await this.organizations.list()).filter(
      ({ id, name }) => org === undefined || org === id || org === name,
    );
    if (matches.length === 1) return { organizationId: matches[0]!.id, principalId: this.actor };
    if (matches.length > 1)
      throw invalid('There are several organizations. Give the id of one with --org; `blotter org list` shows them.');
    throw invalid(
      org === undefined
        ? 'There is no organization yet. Run `blotter start` or `blotter org create NAME`.'
        : '--org names no organization. `blotter org list` shows them.',
    );
  }

  /** For the organization that has the thing with this id. */
  async adminOf(id: string): Promise<identity.Admin> {
    const organizationId = isId(id) ? await this.organizations.ownerOf(id) : undefined;
    if (!organizationId) throw invalid('Nothing has this id. The `list` commands show the ids.');
    return { organizationId, principalId: this.actor };
  }
}

export async function run(options: CommonOptions, work: (tools: Tools) => Promise<object>): Promise<void> {
  const result = await withInstallation((installation) => work(new Tools(installation, options)));
  console.log(options.json ? JSON.stringify(result) : format(result));
}
