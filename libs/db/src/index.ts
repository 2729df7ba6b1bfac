export { Database, type Query, type Transaction } from './database';
export { Prisma } from './generated/client';
export { connect, isOutage, openKeyring, reach, translateOutage } from './connection';
export { migrate, pendingMigrations } from './migrate';
export { binaryArray } from './binary-array';
