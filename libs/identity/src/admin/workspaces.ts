import { newId } from '@blotter/crypto';
import { Database, type Transaction } from '@blotter/db';
import { Injectable } from '@nestjs/common';
import type { NameInput } from '../inputs';
import { found, OLDEST_FIRST } from '../rows';
import type { WorkspaceList, WorkspaceView } from '../views';
import { actEverywhere, type Admin } from './act';

const select = { id: true, name: true, environments: { select: { id: true, name: true }, orderBy: OLDEST_FIRST } };

/** A workspace always has an environment, so that it can take tasks at once. */
export const workspaceRow = (id: string, environmentId: string, name: string) => ({
  id,
  name,
  environments: { create: { id: environmentId, name: 'Default' } },
});

export const findWorkspace = (tx: Transaction, { organizationId }: Admin, id: string) =>
  found('workspace', id, () => tx.workspace.findUnique({ where: { id, organizationId } }));

@Injectable()
export class Workspaces {
  constructor(private readonly db: Database) {}

  async list({ organizationId }: Admin): Promise<WorkspaceList> {
    const workspaces = await this.db.prisma.workspace.findMany({
      where: { organizationId },
      orderBy: OLDEST_FIRST,
      select,
    });
    return { organizationId, workspaces };
  }

  create(admin: Admin, { name }: NameInput): Promise<WorkspaceView> {
    const [workspaceId, environmentId] = [newId(), newId()];
    const data = { organizationId: admin.organizationId, ...workspaceRow(workspaceId, environmentId, name) };
    return actEverywhere(this.db, admin, 'workspace.created', { workspaceId, environmentId }, (tx) =>
      tx.workspace.create({ data, select }),
    );
  }

  async rename(admin: Admin, id: string, { name }: NameInput): Promise<WorkspaceView> {
    await findWorkspace(this.db.prisma, admin, id);
    return actEverywhere(this.db, admin, 'workspace.renamed', { workspaceId: id }, (tx) =>
      tx.workspace.update({ where: { id }, data: { name }, select }),
    );
  }
}
