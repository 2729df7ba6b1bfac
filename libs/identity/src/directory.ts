import { cached } from '@blotter/async';
import { Keyring, NONCE_BYTES } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { invalid } from '@blotter/errors';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { CACHE_MS } from './caller';
import { environmentOf, type Environment } from './environment';
import { OLDEST_FIRST } from './rows';

const LARGE_POLICY_BYTES = 1024;
const POLICY_CACHE_BYTES = 64 * 1024 * 1024;

export interface Workspace {
  id: string;
  name: string;
  environments: Environment[];
}

type SavedPolicy = Pick<Environment, 'policy' | 'policyId'>;

/** An organization's workspaces and environments. The oldest of each is the default. */
@Injectable()
export class Directory {
  readonly workspacesOf = cached(CACHE_MS, (organizationId) => this.read(organizationId));
  private readonly policies = new LRUCache<string, SavedPolicy>({ maxSize: POLICY_CACHE_BYTES });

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

  async environmentForNewTask(...args: Parameters<Directory['environment']>): Promise<Environment> {
    const environment = await this.environment(...args);
    if (!environment.archived) return environment;
    throw invalid(
      'The environment or its workspace is archived, and takes no new tasks. GET /api/workspaces lists the others.',
    );
  }

  private async read(organizationId: string): Promise<Workspace[]> {
    const [workspaces, policies] = await Promise.all([
      this.db.prisma.workspace.findMany({
        where: { organizationId },
        orderBy: OLDEST_FIRST,
        include: { environments: { orderBy: OLDEST_FIRST, omit: { policy: true } } },
      }),
      this.policiesOf(organizationId),
    ]);
    return workspaces.map(({ id, name, archived, environments }) => ({
      id,
      name,
      environments: environments.map((row) => ({
        ...environmentOf(this.keyring, { ...row, archived: archived || row.archived, policy: null }),
        ...policies.get(row.id),
      })),
    }));
  }

  /** A policy can be megabytes, so it is read only when it has changed. Its seal's nonce is new at each save. */
  private async policiesOf(organizationId: string): Promise<Map<string, SavedPolicy>> {
    const rows = await this.db.query<{ id: string; nonce: Buffer }>(
      `SELECT e.id, substring(policy FOR ${NONCE_BYTES}) AS nonce FROM environments e JOIN workspaces w ON w.id = workspace_id
       WHERE organization_id = $1 AND policy IS NOT NULL`,
      [organizationId],
    );
    const policies = new Map<string, SavedPolicy>();
    for (const { id, nonce } of rows)
      policies.set(id, this.policies.get(versionOf(id, nonce)) ?? (await this.readPolicy(id)));
    return policies;
  }

  private async readPolicy(id: string): Promise<SavedPolicy> {
    const row = await this.db.prisma.environment.findUniqueOrThrow({ where: { id } });
    if (!row.policy) return {};
    const [version, size] = [versionOf(id, row.policy), row.policy.length];
    const saved = {
      policy: environmentOf(this.keyring, row).policy,
      policyId: size > LARGE_POLICY_BYTES ? version : undefined,
    };
    this.policies.set(version, saved, { size });
    return saved;
  }
}

const versionOf = (id: string, sealed: Uint8Array): string =>
  `${id}/${Buffer.from(sealed.subarray(0, NONCE_BYTES)).toString('hex')}`;
