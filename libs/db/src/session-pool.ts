import { escapeIdentifier, Pool, type ClientBase, type PoolConfig } from 'pg';

/** A pool whose connections behave alike, whatever the defaults of the server, the database or the role. */
export class SessionPool extends Pool {
  /** Where the tables are. It is known once a connection has been made. */
  schema?: string;

  /** @param wantedSchema Without it, the first of the role's `search_path` is used. */
  constructor(
    config: PoolConfig,
    readonly wantedSchema?: string,
  ) {
    // The pool waits for this promise, although its types do not say so.
    // eslint-disable-next-line @typescript-eslint/no-misused-promises
    super({ ...config, onConnect: (client) => this.prepare(client) });
  }

  private async prepare(client: ClientBase): Promise<void> {
    const searchPath = this.wantedSchema ? `SET search_path = ${escapeIdentifier(this.wantedSchema)}` : '';
    // Prisma's adapter reads and writes times without their zone. Poolers refuse these as options of the connection.
    await client.query(`SET TIME ZONE 'UTC'; SET DateStyle = ISO; ${searchPath}`);
    this.schema ??=
      this.wantedSchema ?? (await client.query<{ name?: string }>('SELECT current_schema() AS name')).rows[0]!.name;
  }
}
