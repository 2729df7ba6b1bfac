import type { Policy } from '@blotter/policy';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { cache, hasStatus, request } from '../api/http';
import { WORKSPACES } from '../api/queries';
import type { Environment, Service } from '../api/types';
import { asOptions, Check, Field, Form, Select, textOf } from '../ui/form';
import { Card, Facts } from '../ui/page';
import { ErrorNote } from '../ui/states';
import { forgetDraft, useDraft } from '../ui/use-draft';
import { PolicyEditor } from './policy-editor';

function useSkillIds(): string[] {
  const queryFn = () => request<{ skills: { id: string }[] }>('/.well-known/agent-card.json');
  return useQuery({ queryKey: ['card'], queryFn }).data?.skills.map(({ id }) => id) ?? [];
}

/** A service is replaced as a whole and its token is never shown, so it is sent only if it was changed. */
function serviceOf(form: FormData, name: string, stored: Service | null) {
  const [url, token] = [textOf(form, `${name}Url`), textOf(form, `${name}Token`) || undefined];
  if (url === (stored?.url ?? '') && !token) return undefined;
  return url || token ? { url, token } : null;
}

const TokenField = ({ label, name, stored }: { label: string; name: string; stored: Service | null }) => (
  <Field
    label={label}
    hint={stored?.hasToken ? 'One is stored. Changing the address drops it.' : 'It is never shown again.'}
  >
    <input name={`${name}Token`} type="password" autoComplete="new-password" />
  </Field>
);

export function EnvironmentForm({ initial, reload }: { initial: Environment; reload: () => void }) {
  const [stored, setStored] = useState(initial);
  // A draft remembers what it was made from, so that it cannot undo what was saved meanwhile.
  const draftKey = `policy of ${initial.id}`;
  const [draft, setDraft] = useDraft(draftKey, { policy: initial.policy ?? {}, revision: initial.revision });
  const { policy } = draft;
  const revision = stored === initial ? draft.revision : stored.revision;
  const setPolicy = (changed: Policy) => setDraft({ policy: changed, revision });
  const startAgain = () => {
    forgetDraft(draftKey);
    reload();
  };
  const [edits, setEdits] = useState(0);
  const [saved, setSaved] = useState<{ policy: object; edits: number }>();
  const [saves, setSaves] = useState(0);
  const skills = new Set([...(initial.defaultSkill ? [initial.defaultSkill] : []), ...useSkillIds()]);
  const save = useMutation({
    async mutationFn(form: FormData) {
      const body = {
        revision,
        name: textOf(form, 'name'),
        policy,
        locked: form.has('locked'),
        defaultSkill: textOf(form, 'defaultSkill') || null,
        ttlHours: textOf(form, 'ttlHours') ? Number(textOf(form, 'ttlHours')) : null,
        delegate: serviceOf(form, 'delegate', stored.delegate),
        llm: serviceOf(form, 'llm', stored.llm),
      };
      setStored(await request<Environment>(`/api/environments/${stored.id}`, { method: 'PATCH', body }));
      forgetDraft(draftKey);
      setSaved({ policy, edits });
      // Empties the token's field, whose text would otherwise go to the next address too.
      setSaves(saves + 1);
      await cache.invalidateQueries({ queryKey: WORKSPACES });
    },
  });
  return (
    <Form className="stack" action={save} onChange={() => setEdits(edits + 1)}>
      <Card title="Policy">
        <PolicyEditor policy={policy} onChange={setPolicy} />
        <Check
          name="locked"
          label="Locked"
          hint="Refuses requests that bring a policy."
          defaultChecked={initial.locked}
        />
      </Card>
      <Card title="Settings">
        <div className="fields">
          <Field label="Name">
            <input name="name" required maxLength={200} defaultValue={initial.name} />
          </Field>
          <Field label="Default skill">
            <Select
              name="defaultSkill"
              defaultValue={initial.defaultSkill ?? ''}
              options={[['', 'None: ask the caller'], ...asOptions([...skills])]}
            />
          </Field>
          <Field label="Hours to keep finished tasks" hint="0 keeps them for good.">
            <input
              name="ttlHours"
              type="number"
              min={0}
              step="any"
              placeholder="The server's setting"
              defaultValue={initial.ttlHours ?? ''}
            />
          </Field>
        </div>
        <div className="fields">
          <Field label="Downstream agent" hint="The A2A agent that the delegate skill hands redacted requests to.">
            <input
              name="delegateUrl"
              type="url"
              placeholder="https://agent.example.com"
              defaultValue={initial.delegate?.url}
            />
          </Field>
          <TokenField key={saves} label="Its bearer token" name="delegate" stored={stored.delegate} />
        </div>
        <div className="fields">
          <Field label="Language model provider" hint="The base URL that calls to /openai/v1 go on to, redacted.">
            <input name="llmUrl" type="url" placeholder="https://api.openai.com/v1" defaultValue={initial.llm?.url} />
          </Field>
          <TokenField key={saves} label="Its API key" name="llm" stored={stored.llm} />
        </div>
        <Facts of={{ 'Workspace id': <code>{stored.workspaceId}</code>, 'Environment id': <code>{stored.id}</code> }} />
      </Card>
      <ErrorNote
        error={save.error}
        retry={hasStatus(save.error, 409) ? startAgain : undefined}
        retryLabel="Load it again"
      />
      <div className="row">
        <button className="primary" aria-busy={save.isPending}>
          Save
        </button>
        <span className="soft" role="status">
          {!saved &&
            policy !== initial.policy &&
            Object.keys(policy).length > 0 &&
            'The policy has changes that are not saved.'}
          {saved?.policy === policy && saved.edits === edits && 'Saved. New tasks run under it.'}
        </span>
      </div>
    </Form>
  );
}
