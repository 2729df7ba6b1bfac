import { Keyring, newId } from '@blotter/crypto';
import { Database, type Prisma, type Transaction } from '@blotter/db';
import { Egress, EgressError } from '@blotter/egress';
import { invalid } from '@blotter/errors';
import { parsePolicy, PolicyError, type Policy } from '@blotter/policy';
import { SkillCatalog } from '@blotter/skills';
import { Injectable } from '@nestjs/common';
import { environmentOf, sealField, type Service } from '../environment';
import { ServiceInput, type EnvironmentChange, type NameInput } from '../inputs';
import { found, OLDEST_FIRST } from '../rows';
import { readInput } from '../shape';
import type { EnvironmentView } from '../views';
import { actEverywhere, type Admin } from './act';
import { requireActiveDefault, requireFreeName, requireRevision } from './checks';
import { findWorkspace } from './workspaces';

const NOUN = 'environment of its workspace';

@Injectable()
export class Environments {
  constructor(
    private readonly db: Database,
    private readonly keyring: Keyring,
    private readonly catalog: SkillCatalog,
    private readonly egress: Egress,
  ) {}

  async get({ organizationId }: Admin, id: string): Promise<EnvironmentView> {
    const where = { id, workspace: { organizationId } };
    return this.view(await found('environment', id, () => this.db.prisma.environment.findUnique({ where })));
  }

  async create(admin: Admin, workspaceId: string, { name }: NameInput): Promise<EnvironmentView> {
    await findWorkspace(this.db.prisma, admin, workspaceId);
    const id = newId();
    return actEverywhere(this.db, admin, 'environment.created', { workspaceId, environmentId: id }, async (tx) => {
      requireFreeName(NOUN, { id, name, archived: false }, await allIn(tx, workspaceId));
      return this.view(await tx.environment.create({ data: { id, workspaceId, name } }));
    });
  }

  async update(admin: Admin, id: string, change: EnvironmentChange): Promise<EnvironmentView> {
    const { workspaceId } = await this.get(admin, id);
    const { revision, ...fields } = change;
    const { name, archived, defaultSkill, locked, ttlHours, policy, delegate, llm } = fields;
    if (defaultSkill && !this.catalog.byId(defaultSkill))
      throw invalid(`defaultSkill names no skill. Use one of ${this.catalog.all.map((skill) => skill.id).join(', ')}.`);
    const data = {
      revision: { increment: 1 },
      name,
      archived,
      defaultSkill,
      locked,
      ttlHours,
      policy: policy == null ? policy : sealField(this.keyring, id, 'policy', checkedPolicy(policy)),
      delegate: this.sealedService(id, 'delegate', delegate),
      llm: this.sealedService(id, 'llm', llm),
    };
    const record = { environmentId: id, changed: Object.keys(fields), archived, defaultSkill, locked, ttlHours };
    return actEverywhere(this.db, admin, 'environment.updated', record, async (tx) => {
      const before = await allIn(tx, workspaceId);
      requireRevision('environment', before.find((each) => each.id === id)!.revision, revision);
      const row = await tx.environment.update({ where: { id }, data });
      requireFreeName(NOUN, row, before);
      requireActiveDefault(NOUN, row, before);
      return this.view(row);
    });
  }

  private sealedService(id: string, field: 'delegate' | 'llm', value: unknown) {
    if (value == null) return value;
    const service = readInput(ServiceInput, value, field);
    try {
      this.egress.rules.checkUrl(service.url, 'service');
    } catch (error) {
      throw error instanceof EgressError ? invalid(`${field}.url is refused: ${error.message}.`) : error;
    }
    return sealField(this.keyring, id, field, service);
  }

  private view(row: Prisma.EnvironmentModel): EnvironmentView {
    const { id, workspaceId, revision, archived, name, defaultSkill, locked, ttlHours } = row;
    const { policy = null, delegate, llm } = environmentOf(this.keyring, row);
    const services = { delegate: withoutToken(delegate), llm: withoutToken(llm) };
    return { id, workspaceId, revision, archived, name, defaultSkill, policy, locked, ttlHours, ...services };
  }
}

const allIn = (tx: Transaction, workspaceId: string) =>
  tx.environment.findMany({ where: { workspaceId }, orderBy: OLDEST_FIRST, omit: { policy: true } });

const withoutToken = (service?: Service) =>
  service ? { url: service.url, hasToken: service.token !== undefined } : null;

function checkedPolicy(value: unknown): Policy {
  try {
    return parsePolicy(value);
  } catch (error) {
    throw error instanceof PolicyError ? invalid(error.message) : error;
  }
}
