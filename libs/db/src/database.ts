import { BlotterError } from '@blotter/errors';
import { PrismaPg } from '@prisma/adapter-pg';
import type { Pool, PoolClient, QueryConfig, QueryResultRow } from 'pg';
import { translateOutage } from './connection';
import { PrismaClient, type Prisma } from './generated/client';

export type Query = <Row extends QueryResultRow>(text: string, values?: unknown[]) => Promise<Row[]>;
export type Transaction = Prisma.TransactionClient;

// Ends the wait on a connection that died without a word.
const QUERY_TIMEOUT_MS = 30_000;

/** Prisma's models for everyday work, and plain SQL on the same pool where the work is batched or needs locks. */
export class Database {
  private client?: PrismaClient;

  constructor(readonly pool: Pool) {}

  get prisma(): PrismaClient {
    return (this.client ??= new PrismaClient({ adapter: new PrismaPg(this.pool) }));
  }

  readonly query: Query = (text, values) => queryOn(this.pool)(text, values);

  /** Rejects unless it would take a write. A standby answers queries too. */
  async checkWritable(): Promise<void> {
    const [row] = await this.query<{ transaction_read_only: string }>('SHOW transaction_read_only');
    if (row!.transaction_read_only === 'on') throw new BlotterError('unavailable', 'The database is read-only.');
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
