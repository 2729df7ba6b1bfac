import { STATES } from '@blotter/tasks';
import { useSearchParams } from 'react-router';
import { useWorkspaces } from '../api/queries';
import { asOptions, Field, Select } from '../ui/form';
import { useDebounced } from '../ui/use-debounced';
import { useDraft } from '../ui/use-draft';
import type { Criteria } from './use-search';

const PERIODS = Object.entries({ 15: 'Last 15 minutes', 60: 'Last hour', 1440: 'Last 24 hours', 10080: 'Last 7 days' });

const instant = (local: string) => (Number.isNaN(Date.parse(local)) ? undefined : new Date(local).toISOString());

/** The filters live in the address, so a search can be linked to. The id does not: a context's may be personal data. */
export function useFilters() {
  const [parameters, setParameters] = useSearchParams();
  const [id, setId] = useDraft('searched id', '');
  const get = (name: string) => parameters.get(name) ?? '';
  const set = (name: string, value: string) => {
    // The address is ahead of `parameters` until the last change has been rendered.
    const entries = Object.entries({ ...Object.fromEntries(new URLSearchParams(location.search)), [name]: value });
    setParameters(
      entries.filter(([, each]) => each),
      { replace: true },
    );
  };
  const criteria: Criteria = {
    id: useDebounced(id.trim(), 200) || undefined,
    state: get('state') || undefined,
    workspaceId: get('workspace') || undefined,
    lastMinutes: Number(get('time')) || undefined,
    ...(get('time') === 'between' && { since: instant(get('from')), before: instant(get('to')) }),
  };
  const clear = () => {
    setId('');
    setParameters({}, { replace: true });
  };
  return { id, setId, get, set, criteria, clear };
}

export function Filters({ id, setId, get, set }: ReturnType<typeof useFilters>) {
  const workspaces = useWorkspaces().data ?? [];
  const select = (name: string, any: string, options: (readonly [string, string])[]) => (
    <Select value={get(name)} onChange={(value) => set(name, value)} options={[['', any], ...options]} />
  );
  const time = (name: string) => (
    <input type="datetime-local" defaultValue={get(name)} onChange={({ target }) => set(name, target.value)} />
  );
  return (
    <search className="filters">
      <Field label="Task or context id">
        <input type="search" placeholder="Paste a whole id" value={id} onChange={({ target }) => setId(target.value)} />
      </Field>
      <Field label="State">{select('state', 'Any', [...asOptions(STATES), ['review', 'needs review']])}</Field>
      <Field label="Workspace">
        {select(
          'workspace',
          'Any',
          workspaces.map(({ id, name }) => [id, name]),
        )}
      </Field>
      <Field label="Changed">{select('time', 'Any time', [...PERIODS, ['between', 'Between…']])}</Field>
      {get('time') === 'between' && (
        <>
          <Field label="From">{time('from')}</Field>
          <Field label="To">{time('to')}</Field>
        </>
      )}
    </search>
  );
}
