import { PrismaPg } from '@prisma/adapter-pg';
import type { Pool, QueryConfig, QueryResultRow } from 'pg';
import { translateOutage } from './connection';
import { PrismaClient, type Prisma } from './generated/client';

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

  async query<Row extends QueryResultRow>(text: string, values: unknown[] = []): Promise<Row[]> {
    try {
      return (await this.pool.query<Row>({ text, values, query_timeout: QUERY_TIMEOUT_MS } as QueryConfig)).rows;
    } catch (error) {
      throw translateOutage(error);
    }
  }

  async close(): Promise<void> {
    await this.client?.$disconnect();
    await this.pool.end();
  }
}
