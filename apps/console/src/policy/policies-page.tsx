import { useQuery } from '@tanstack/react-query';
import { Link, useSearchParams } from 'react-router';
import { request } from '../api/http';
import { placesOf, useWorkspaces } from '../api/queries';
import type { Environment, Workspace } from '../api/types';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { EnvironmentForm } from './environment-form';
import { Additions, Archive, RenameWorkspace } from './places';

export function PoliciesPage() {
  const workspaces = useWorkspaces();
  const [parameters] = useSearchParams();
  const places = placesOf(workspaces.data);
  const chosen = places.find(({ environmentId }) => environmentId === parameters.get('environment')) ?? places[0];
  return (
    <Page
      title="Policies"
      about="Each environment has a policy, and the settings that its new tasks run under."
      actions={<Additions workspaces={workspaces.data ?? []} chosenId={chosen?.workspaceId} />}
    >
      <Loaded query={workspaces}>
        {(all) => (
          <div className="columns narrow-first">
            <nav className="card list" aria-label="Environments">
              {places.map((place) => (
                <Link
                  key={place.environmentId}
                  to={`?environment=${place.environmentId}`}
                  aria-current={place === chosen}
                >
                  <div className="wraps">{place.label}</div>
                  {place === places[0] && <small>For requests that name none</small>}
                  {place.archived && <small>Archived</small>}
                </Link>
              ))}
            </nav>
            {chosen && <Chosen key={chosen.environmentId} id={chosen.environmentId} workspaces={all} />}
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Chosen({ id, workspaces }: { id: string; workspaces: Workspace[] }) {
  const workspace = workspaces.find(({ environments }) => environments.some((each) => each.id === id))!;
  const listed = workspace.environments.find((each) => each.id === id)!;
  // A form must start from what is stored now, not from a copy that an earlier visit left.
  const query = useQuery({
    queryKey: ['environment', id, listed.archived],
    queryFn: () => request<Environment>(`/api/environments/${id}`),
    gcTime: 0,
    staleTime: Infinity,
  });
  return (
    <div className="stack">
      <div className="row">
        <h2 className="wraps grows">{`${workspace.name} / ${listed.name}`}</h2>
        <RenameWorkspace {...workspace} />
        {workspace !== workspaces[0] && <Archive noun="workspace" place={workspace} />}
        {listed !== workspace.environments[0] && <Archive noun="environment" place={listed} />}
      </div>
      <Loaded query={query}>
        {(environment) => (
          <EnvironmentForm key={query.dataUpdatedAt} initial={environment} reload={() => void query.refetch()} />
        )}
      </Loaded>
    </div>
  );
}
