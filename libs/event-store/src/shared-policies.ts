import { cached } from '@blotter/async';
import { Keyring, open, seal } from '@blotter/crypto';
import { Database } from '@blotter/db';
import { mergePolicies, type Policy } from '@blotter/policy';
import type { PolicyChoice } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';

const CACHE_BYTES = 32 * 1024 * 1024;
// A process that hands out a policy says so this often. `forgetUnused` allows far longer.
const MARK_USED_MS = 60_000;

/** Environments' large policies, each version stored once. Tasks refer to the one that they were sent under. */
@Injectable()
export class SharedPolicies {
  private readonly marked = new LRUCache<string, Promise<void>>({ max: 10_000, ttl: MARK_USED_MS });
  private readonly policies = new LRUCache<string, { policy: Policy; bytes: number }>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ bytes }) => bytes,
  });
  private readonly read = cached(100, (id) => this.readIntoCache(id));

  constructor(
    private readonly db: Database,
    private readonly keyring: Keyring,
  ) {}

  /** Sees to it that the policy is stored, before a task refers to it. */
  keep(organizationId: string, id: string, policy: Policy): Promise<void> {
    let marking = this.marked.get(id);
    if (!marking) {
      this.marked.set(id, (marking = this.store(organizationId, id, policy)));
      marking.catch(() => this.marked.delete(id));
    }
    return marking;
  }

  /** A message's choice as it is stored, with the policy in force. */
  async resolve({ policy, shared }: PolicyChoice): Promise<PolicyChoice> {
    if (!shared) return { policy };
    const base = this.policies.get(shared.id)?.policy ?? (await this.read(shared.id));
    return { policy: shared.own ? mergePolicies(base, shared.own) : base, shared };
  }

  /** Erases the policies that are out of use, once the organization has no task left from their time. */
  async forgetUnused(): Promise<void> {
    // A task's id begins with the time at which it was made.
    await this.db.query(
      `DELETE FROM shared_policies p WHERE used_at < now() - interval '1 hour' AND NOT EXISTS (
         SELECT FROM stream_heads WHERE organization_id = p.organization_id AND context_key IS NOT NULL
           AND id < rpad(lpad(to_hex((extract(epoch FROM used_at + interval '30 minutes') * 1000)::bigint), 12, '0'), 32, '0')::uuid)`,
    );
  }

  private async store(organizationId: string, id: string, policy: Policy): Promise<void> {
    const known = await this.db.query('UPDATE shared_policies SET used_at = now() WHERE id = $1 RETURNING 1', [id]);
    if (known.length > 0) return;
    await this.db.query('INSERT INTO shared_policies VALUES ($1, $2, $3, now()) ON CONFLICT DO NOTHING', [
      id,
      organizationId,
      seal(this.key, id, JSON.stringify(policy)),
    ]);
  }

  private async readIntoCache(id: string): Promise<Policy> {
    const [row] = await this.db.query<{ sealed: Buffer }>('SELECT sealed FROM shared_policies WHERE id = $1', [id]);
    if (!row) throw new Error(`The shared policy ${id} is missing`);
    const policy = JSON.parse(open(this.key, id, row.sealed).toString()) as Policy;
    this.policies.set(id, { policy, bytes: row.sealed.length });
    return policy;
  }

  private get key(): Buffer {
    return this.keyring.derive('environment', 'shared policy');
  }
}
