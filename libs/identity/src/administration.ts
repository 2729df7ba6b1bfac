import { newId, newSecret, sha256 } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { recordAdminAct } from '@blotter/event-store';
import type { Actor } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import { SCOPES } from './caller';

export interface NewOrganization {
  organizationId: string;
  workspaceId: string;
  environmentId: string;
  apiKey: string;
}

/** Changes to organizations and what they own. Each commits together with its record. */
@Injectable()
export class Administration {
  constructor(private readonly db: Database) {}

  /** With a workspace, an environment and a key that has every scope. */
  createOrganization(actor: Actor, name: string, apiKey = newSecret('blt_')): Promise<NewOrganization> {
    const [organizationId, workspaceId, environmentId, keyId] = [newId(), newId(), newId(), newId()];
    return this.db.prisma.$transaction(async (tx) => {
      await tx.organization.create({
        data: {
          id: organizationId,
          name,
          workspaces: {
            create: {
              id: workspaceId,
              name: 'Default',
              environments: { create: { id: environmentId, name: 'Default' } },
            },
          },
          apiKeys: { create: { id: keyId, name: 'First key', secretHash: sha256(apiKey), scopes: [...SCOPES] } },
        },
      });
      await recordAdminAct(tx, {
        organizationId,
        actor,
        type: 'organization.created',
        data: { workspaceId, environmentId, keyId },
      });
      return { organizationId, workspaceId, environmentId, apiKey };
    });
  }
}
