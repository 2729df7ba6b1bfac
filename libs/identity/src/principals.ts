import { cached } from '@blotter/async';
import { Database } from '@blotter/db';
import { Injectable } from '@nestjs/common';
import { CACHE_MS } from './caller';

const PRINCIPALS = `SELECT id, organization_id, revoked_at, false AS "isUser" FROM api_keys
  UNION ALL SELECT id, organization_id, revoked_at, true FROM users
  UNION ALL SELECT id, organization_id, revoked_at, false FROM oauth_clients`;

interface Standing {
  revoked: boolean;
  apiEnabled: boolean;
  /** A user who acts without an OAuth client, and so in the console. */
  signsIn: boolean;
}

/** Whether what a principal set going may go on, now that no credential is at hand. */
@Injectable()
export class Principals {
  private readonly standing = cached(CACHE_MS, (principalId) => this.lookUp(principalId));

  constructor(private readonly db: Database) {}

  /** For webhooks and delegations. */
  async maySendOut(principalId: string): Promise<boolean> {
    const { revoked, apiEnabled } = await this.standing(principalId);
    return !revoked && apiEnabled;
  }

  /** For file links. The console stays open to users while the API is switched off. */
  async mayRead(principalId: string): Promise<boolean> {
    const { revoked, apiEnabled, signsIn } = await this.standing(principalId);
    return !revoked && (apiEnabled || signsIn);
  }

  /** The organizations in which someone may not send out. `bars` changes whenever someone else joins them. */
  barsByOrganization(): Promise<{ organizationId: string; bars: string }[]> {
    return this.db.query(
      `SELECT o.id AS "organizationId", concat(api_enabled, count(p.id)) AS bars
       FROM organizations o LEFT JOIN (${PRINCIPALS}) p ON organization_id = o.id AND revoked_at IS NOT NULL
       GROUP BY o.id HAVING NOT api_enabled OR count(p.id) > 0`,
    );
  }

  /** A principal is a key, a user, an OAuth client, or a user and a client with a dot between. */
  private async lookUp(principalId: string): Promise<Standing> {
    const ids = principalId.split('.');
    const rows = await this.db.query<{ isUser: boolean; apiEnabled: boolean }>(
      `SELECT "isUser", api_enabled AS "apiEnabled" FROM (${PRINCIPALS}) p
       JOIN organizations o ON o.id = organization_id WHERE p.id = ANY ($1::uuid[]) AND revoked_at IS NULL`,
      [ids],
    );
    return {
      revoked: rows.length < ids.length,
      apiEnabled: rows.every(({ apiEnabled }) => apiEnabled),
      signsIn: rows.every(({ isUser }) => isUser),
    };
  }
}
