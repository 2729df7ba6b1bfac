import { PrismaPg } from '@prisma/adapter-pg';
import type { Pool, PoolClient, QueryConfig, QueryResultRow } from 'pg';
import { translateOutage } from './connection';
import { PrismaClient, type Prisma } from './generated/client';
import type { SessionPool } from './session-pool';

export type Query = <Row extends QueryResultRow>(text: string, values?: unknown[]) => Promise<Row[]>;
export type Transaction = Prisma.TransactionClient;

// Ends the wait on a connection that died without a word.
const QUERY_TIMEOUT_MS = 30_000;

/** Prisma's models for everyday work, and plain SQL on the same pool where the work is batched or needs locks. */
export class Database {
  private client?: PrismaClient;

  constructor(readonly pool: SessionPool) {}

  get prisma(): PrismaClient {
    return (this.client ??= new PrismaClient({ adapter: new PrismaPg(this.pool, { schema: this.pool.schema }) }));
  }

  readonly query: Query = (text, values) => queryOn(this.pool)(text, values);

  /** Rejects unless it takes writes. The pool drops a connection that fails, so after a failover it finds the new primary. */
  async checkWritable(): Promise<void> {
    await this.query('UPDATE installation_facts SET value = value WHERE false');
  }

  /** Commits if the work succeeds. */
  async transaction<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const client = await this.pool.connect().catch(rethrowTranslated);
    const query = queryOn(client);
    try {
      await query('BEGIN');
      const result = await work(query);
      await query('COMMIT');
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  /** Reads from one unchanging snapshot, for as long as the reader takes. */
  async *snapshot<T>(read: (query: Query) => AsyncIterable<T>): AsyncGenerator<T> {
    const client = await this.pool.connect().catch(rethrowTranslated);
    try {
      const query = queryOn(client, 0);
      await query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
      yield* read(query);
    } finally {
      client.release(true);
    }
  }

  async close(): Promise<void> {
    await this.client?.$disconnect();
    await this.pool.end();
  }
}

function queryOn(connection: Pool | PoolClient, timeoutMs = QUERY_TIMEOUT_MS): Query {
  return <Row extends QueryResultRow>(text: string, values?: unknown[]) =>
    connection
      .query<Row>({ text, values, query_timeout: timeoutMs } as QueryConfig)
      .then(({ rows }) => rows, rethrowTranslated);
}

function rethrowTranslated(error: unknown): never {
  throw translateOutage(error);
}
