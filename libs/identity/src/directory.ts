import { cached } from '@blotter/async';
import { Keyring } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { invalid } from '@blotter/errors';
import { Injectable } from '@nestjs/common';
import { CACHE_MS } from './caller';
import { environmentOf, type Environment } from './environment';
import { OLDEST_FIRST } from './rows';

export interface Workspace {
  id: string;
  name: string;
  environments: Environment[];
}

/** An organization's workspaces and environments. The oldest of each is the default. */
@Injectable()
export class Directory {
  readonly workspacesOf = cached(CACHE_MS, (organizationId) => this.read(organizationId));

  constructor(
    private readonly db: Database,
    private readonly keyring: Keyring,
  ) {}

  async environment(
    organizationId: string,
    ids: { workspaceId?: string; environmentId?: string },
  ): Promise<Environment> {
    const { workspaceId, environmentId } = ids;
    const workspaces = (await this.workspacesOf(organizationId)).filter(({ id }) => id === (workspaceId ?? id));
    const environment = workspaces
      .flatMap(({ environments }) => environments)
      .find(({ id }) => id === (environmentId ?? id));
    if (environment) return environment;
    const fault =
      workspaces.length === 0
        ? 'workspaceId names no workspace of this organization'
        : 'environmentId names no environment of that workspace';
    throw invalid(`${fault}. GET /api/workspaces lists the ids.`);
  }

  private async read(organizationId: string): Promise<Workspace[]> {
    const workspaces = await this.db.prisma.workspace.findMany({
      where: { organizationId },
      orderBy: OLDEST_FIRST,
      include: { environments: { orderBy: OLDEST_FIRST } },
    });
    return workspaces.map(({ id, name, environments }) => ({
      id,
      name,
      environments: environments.map((row) => environmentOf(this.keyring, row)),
    }));
  }
}
