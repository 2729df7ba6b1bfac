import type { Keyring } from '@blotter/crypto';
import type { Prisma } from '@blotter/db';
import type { Policy } from '@blotter/policy';
import { openJson, sealJson } from './rows';

export interface Service {
  url: string;
  token?: string;
}

export interface Environment {
  id: string;
  workspaceId: string;
  name: string;
  defaultSkill?: string;
  policy?: Policy;
  /** Names this version of a large policy, which tasks refer to and do not copy. */
  policyId?: string;
  locked: boolean;
  /** It or its workspace. */
  archived: boolean;
  ttlHours?: number;
  /** The downstream agent. */
  delegate?: Service;
  /** The provider behind `/openai/v1`. */
  llm?: Service;
}

type SealedField = 'policy' | 'delegate' | 'llm';

export const sealField = (keyring: Keyring, id: string, field: SealedField, value: object) =>
  sealJson(keyring.derive('environment', field), id, value);

export function environmentOf(keyring: Keyring, row: Prisma.EnvironmentModel): Environment {
  const opened = <Field extends SealedField>(field: Field) => {
    const sealed = row[field];
    return sealed ? openJson<Environment[Field]>(keyring.derive('environment', field), row.id, sealed) : undefined;
  };
  return {
    id: row.id,
    workspaceId: row.workspaceId,
    name: row.name,
    defaultSkill: row.defaultSkill ?? undefined,
    policy: opened('policy'),
    locked: row.locked,
    archived: row.archived,
    ttlHours: row.ttlHours ?? undefined,
    delegate: opened('delegate'),
    llm: opened('llm'),
  };
}
