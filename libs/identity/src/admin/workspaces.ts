import { newId } from '@blotter/crypto';
import { Database, type Transaction } from '@blotter/db';
import { Injectable } from '@nestjs/common';
import type { NameInput, WorkspaceChange } from '../inputs';
import { found, OLDEST_FIRST } from '../rows';
import type { WorkspaceList, WorkspaceView } from '../views';
import { actEverywhere, type Admin } from './act';
import { requireActiveDefault, requireFreeName, type Place } from './checks';

const PLACE = { id: true, name: true, archived: true };
const select = { ...PLACE, environments: { select: PLACE, orderBy: OLDEST_FIRST } };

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

  async list({ organizationId }: Admin, withArchived = false): Promise<WorkspaceList> {
    const rows = await this.db.prisma.workspace.findMany({ where: { organizationId }, orderBy: OLDEST_FIRST, select });
    const isShown = ({ archived }: { archived: boolean }) => withArchived || !archived;
    const workspaces = rows
      .filter(isShown)
      .map((row) => viewOf({ ...row, environments: row.environments.filter(isShown) }));
    return { organizationId, workspaces };
  }

  create(admin: Admin, { name }: NameInput): Promise<WorkspaceView> {
    const [workspaceId, environmentId] = [newId(), newId()];
    const data = { organizationId: admin.organizationId, ...workspaceRow(workspaceId, environmentId, name) };
    return actEverywhere(this.db, admin, 'workspace.created', { workspaceId, environmentId }, async (tx) => {
      requireFreeName('workspace', { id: workspaceId, name, archived: false }, await allOf(tx, admin));
      return viewOf(await tx.workspace.create({ data, select }));
    });
  }

  async update(admin: Admin, id: string, { name, archived }: WorkspaceChange): Promise<WorkspaceView> {
    await findWorkspace(this.db.prisma, admin, id);
    const type = archived === undefined ? 'workspace.renamed' : 'workspace.updated';
    return actEverywhere(this.db, admin, type, { workspaceId: id, archived }, async (tx) => {
      const before = await allOf(tx, admin);
      const row = await tx.workspace.update({ where: { id }, data: { name, archived }, select });
      requireFreeName('workspace', row, before);
      requireActiveDefault('workspace', row, before);
      return viewOf(row);
    });
  }
}

const allOf = (tx: Transaction, { organizationId }: Admin) =>
  tx.workspace.findMany({ where: { organizationId }, orderBy: OLDEST_FIRST });

const placeOf = ({ id, name, archived }: Place) => ({ id, name, ...(archived && { archived }) });

const viewOf = (row: Place & { environments: Place[] }): WorkspaceView => ({
  ...placeOf(row),
  environments: row.environments.map(placeOf),
});
