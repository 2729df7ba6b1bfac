import { BlotterError } from '@blotter/errors';
import { setTimeout as sleep } from 'node:timers/promises';

export const SCOPES = ['a2a', 'restore', 'audit', 'admin'] as const;
export type Scope = (typeof SCOPES)[number];

/** How long a process trusts what it read about a credential or an environment. */
export const CACHE_MS = 500;

/** Waits until no process can still trust what it read before now. */
export const outliveCaches = (): Promise<void> => sleep(CACHE_MS + 10);

export interface Caller {
  organizationId: string;
  /** Who owns what is sent, and who the log names. */
  principalId: string;
  scopes: readonly Scope[];
  /** Throws once the credential is no longer good. Long calls ask as they go. */
  confirm: () => Promise<unknown>;
}

export function requireScope({ scopes }: Caller, scope: Scope): void {
  if (!scopes.includes(scope)) {
    throw new BlotterError('forbidden', `This needs the "${scope}" scope. Ask an admin for a credential that has it.`);
  }
}

/** A long call goes on with the scopes that it began with, so it must end when one of them is taken away. */
export function requireScopes(caller: Caller, scopes: readonly Scope[]): void {
  for (const scope of scopes) requireScope(caller, scope);
}
