import { useQuery } from '@tanstack/react-query';
import { Link, useSearchParams } from 'react-router';
import { cache, request } from '../api/http';
import { placesOf, useWorkspaces, WORKSPACES } from '../api/queries';
import type { Environment, Workspace } from '../api/types';
import { Ask } from '../ui/dialog';
import { Field, Select, textOf } from '../ui/form';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { EnvironmentForm } from './environment-form';

export function PoliciesPage() {
  const workspaces = useWorkspaces();
  const [parameters] = useSearchParams();
  const places = placesOf(workspaces.data);
  const chosen = places.find(({ environmentId }) => environmentId === parameters.get('environment')) ?? places[0];
  return (
    <Page
      title="Policies"
      about="Each environment has a policy, and the settings that its new tasks run under."
      actions={<Additions workspaces={workspaces.data ?? []} />}
    >
      <Loaded query={workspaces}>
        {() => (
          <div className="columns narrow-first">
            <nav className="card list" aria-label="Environments">
              {places.map((place) => (
                <Link
                  key={place.environmentId}
                  to={`?environment=${place.environmentId}`}
                  aria-current={place === chosen}
                >
                  <div>{place.label}</div>
                  {place === places[0] && <small>For requests that name none</small>}
                </Link>
              ))}
            </nav>
            {chosen && <Chosen key={chosen.environmentId} id={chosen.environmentId} />}
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Chosen({ id }: { id: string }) {
  // A form must start from what is stored now, not from a copy that an earlier visit left.
  const query = useQuery({
    queryKey: ['environment', id],
    queryFn: () => request<Environment>(`/api/environments/${id}`),
    gcTime: 0,
    staleTime: Infinity,
  });
  return (
    <div className="stack">
      <Loaded query={query}>{(environment) => <EnvironmentForm initial={environment} />}</Loaded>
    </div>
  );
}

async function create(path: string, form: FormData) {
  await request(path, { body: { name: textOf(form, 'name') } });
  await cache.invalidateQueries({ queryKey: WORKSPACES });
}

function Additions({ workspaces }: { workspaces: Workspace[] }) {
  const name = (
    <Field label="Name">
      <input name="name" required maxLength={200} />
    </Field>
  );
  return (
    <>
      <Ask label="New workspace" title="New workspace" confirm="Create" act={(form) => create('/api/workspaces', form)}>
        {name}
      </Ask>
      <Ask
        label="New environment"
        title="New environment"
        confirm="Create"
        act={(form) => create(`/api/workspaces/${textOf(form, 'workspace')}/environments`, form)}
      >
        {name}
        <Field label="Workspace">
          <Select name="workspace" options={workspaces.map(({ id, name }) => [id, name])} />
        </Field>
      </Ask>
    </>
  );
}
