import type { Scope } from '../api/types';
import { Check } from '../ui/form';

const SCOPES: Record<Scope, string> = {
  a2a: 'Send and read tasks.',
  restore: "Restore tokens, review findings and see others' raw values.",
  audit: 'Read and export the audit trail.',
  admin: 'Manage credentials and policies, and erase any task.',
};

export const ScopeChecks = ({ held = ['a2a'] }: { held?: string[] }) => (
  <fieldset className="stack tight">
    <legend>Scopes</legend>
    {Object.entries(SCOPES).map(([scope, hint]) => (
      <Check key={scope} name="scopes" value={scope} label={scope} hint={hint} defaultChecked={held.includes(scope)} />
    ))}
  </fieldset>
);
