// What a release stored: a dump of its database, its files, and the tasks as it showed them.
import { join } from 'node:path';

export const FIXTURES = join(__dirname, 'fixtures');
export const SETTINGS = { MASTER_KEY: 'the-master-key-of-the-upgrade-tests', TASK_TTL_HOURS: 0 };
export const MESSAGE = ['/redact Write to ana@example.com', { messageId: 'first', contextId: 'upgrade' }] as const;
export const VALUES = [
  '/redact My name is John Smith. Call +1 415 555 2671. SSN 123-45-6789, card 4111 1111 1111 1111, IP 10.1.2.3.',
  { contextId: 'values' },
] as const;
