import { newId, sha256 } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { Injectable } from '@nestjs/common';
import { SCOPES } from '../caller';
import type { NameInput, OrganizationChange } from '../inputs';
import { OLDEST_FIRST } from '../rows';
import type { NewOrganization, OrganizationView, PrincipalList } from '../views';
import { act, actEverywhere, type Admin } from './act';
import { newApiKey } from './api-keys';
import { workspaceRow } from './workspaces';

@Injectable()
export class Organizations {
  constructor(private readonly db: Database) {}

  /** With a workspace, an environment and a key that has every scope. */
  async create(principalId: string, { name }: NameInput, apiKey = newApiKey()): Promise<NewOrganization> {
    const [organizationId, workspaceId, environmentId, keyId] = [newId(), newId(), newId(), newId()];
    const workspaces = { create: workspaceRow(workspaceId, environmentId, 'Default') };
    const apiKeys = { create: { id: keyId, name: 'First key', scopes: [...SCOPES], secretHash: sha256(apiKey) } };
    await act(
      this.db,
      { organizationId, principalId },
      'organization.created',
      { workspaceId, environmentId, keyId },
      (tx) => tx.organization.create({ data: { id: organizationId, name, workspaces, apiKeys } }),
    );
    return { organizationId, workspaceId, environmentId, apiKey };
  }

  list(): Promise<OrganizationView[]> {
    return this.db.prisma.organization.findMany({ orderBy: OLDEST_FIRST });
  }

  get({ organizationId: id }: Admin): Promise<OrganizationView> {
    return this.db.prisma.organization.findUniqueOrThrow({ where: { id } });
  }

  update(admin: Admin, { name, apiEnabled }: OrganizationChange): Promise<OrganizationView> {
    return actEverywhere(this.db, admin, 'organization.updated', { renamed: name !== undefined, apiEnabled }, (tx) =>
      tx.organization.update({ where: { id: admin.organizationId }, data: { name, apiEnabled } }),
    );
  }

  /** With the revoked ones, which the log still names. */
  async principals({ organizationId }: Admin): Promise<PrincipalList> {
    const principals = await this.db.query<PrincipalList['principals'][number]>(
      `SELECT id, email AS name, 'user' AS kind FROM users WHERE organization_id = $1
       UNION ALL SELECT id, name, 'key' FROM api_keys WHERE organization_id = $1
       UNION ALL SELECT id, name, 'client' FROM oauth_clients WHERE organization_id = $1`,
      [organizationId],
    );
    return { principals };
  }

  /** The first organization is that of whoever runs the installation. */
  async isOperator({ organizationId }: Admin): Promise<boolean> {
    return (
      (await this.db.prisma.installationFact.findUnique({ where: { name: 'operator' } }))?.value === organizationId
    );
  }

  /** The organization that has a workspace, environment, key, user or client with this id. */
  async ownerOf(id: string): Promise<string | undefined> {
    const owns = { some: { id } };
    const OR = [
      { workspaces: owns },
      { workspaces: { some: { environments: owns } } },
      { apiKeys: owns },
      { users: owns },
      { oauthClients: owns },
    ];
    return (await this.db.prisma.organization.findFirst({ where: { OR } }))?.id;
  }
}
