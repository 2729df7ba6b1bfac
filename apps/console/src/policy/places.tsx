// Making, renaming and archiving workspaces and environments.
import { useSearchParams } from 'react-router';
import { cache, request } from '../api/http';
import { WORKSPACES } from '../api/queries';
import type { Archivable, Named, Workspace } from '../api/types';
import { Ask } from '../ui/dialog';
import { Field, Select, textOf } from '../ui/form';

const NameField = ({ name }: { name?: string }) => (
  <Field label="Name">
    <input name="name" required maxLength={200} defaultValue={name} />
  </Field>
);

async function send<T>(method: string, path: string, body: object): Promise<T> {
  const reply = await request<T>(`/api/${path}`, { method, body });
  await cache.invalidateQueries({ queryKey: WORKSPACES });
  return reply;
}

/** What is made is opened, so that the next save cannot land on the environment that was open before. */
export function Additions({ workspaces, chosenId }: { workspaces: Workspace[]; chosenId?: string }) {
  const [, setParameters] = useSearchParams();
  const open = ({ id }: Named) => setParameters({ environment: id });
  const addWorkspace = async (form: FormData) =>
    open((await send<Workspace>('POST', 'workspaces', { name: textOf(form, 'name') })).environments[0]!);
  const addEnvironment = async (form: FormData) =>
    open(await send('POST', `workspaces/${textOf(form, 'workspace')}/environments`, { name: textOf(form, 'name') }));
  const options = workspaces.filter(({ archived }) => !archived).map(({ id, name }) => [id, name] as const);
  return (
    <>
      <Ask label="New workspace" title="New workspace" confirm="Create" act={addWorkspace}>
        <NameField />
      </Ask>
      <Ask label="New environment" title="New environment" confirm="Create" act={addEnvironment}>
        <NameField />
        <Field label="Workspace">
          <Select name="workspace" defaultValue={chosenId} options={options} />
        </Field>
      </Ask>
    </>
  );
}

export const RenameWorkspace = ({ id, name }: Named) => (
  <Ask
    label="Rename workspace"
    title={`Rename ${name}`}
    confirm="Rename"
    act={(form) => send('PATCH', `workspaces/${id}`, { name: textOf(form, 'name') })}
  >
    <NameField name={name} />
  </Ask>
);

export function Archive({ noun, place }: { noun: 'workspace' | 'environment'; place: Archivable }) {
  const verb = place.archived ? 'Restore' : 'Archive';
  return (
    <Ask
      label={`${verb} ${noun}`}
      title={`${verb} ${place.name}?`}
      confirm={verb}
      danger={!place.archived}
      act={() => send('PATCH', `${noun}s/${place.id}`, { archived: !place.archived })}
    >
      <p>{place.archived ? 'It takes new tasks again.' : 'It takes no new tasks. Those that it has are finished.'}</p>
    </Ask>
  );
}
