import type { Policy } from '@blotter/policy';
import { useMutation } from '@tanstack/react-query';
import { useState, type KeyboardEvent } from 'react';
import { filePart, randomId, send } from '../api/a2a';
import { hasStatus } from '../api/http';
import { placesOf, useWorkspaces } from '../api/queries';
import { PolicyEditor } from '../policy/policy-editor';
import { Form, Select } from '../ui/form';
import { Card, Page } from '../ui/page';
import { Empty, ErrorNote } from '../ui/states';
import { useDraft } from '../ui/use-draft';
import { Outcome, type Run } from './outcome';
import { Source, type Input } from './source';

const TOO_LARGE =
  'This is more than the console can send. Pass a large file to the API by its URL, or use "blotter redact".';

function submitOnControlEnter({ key, ctrlKey, metaKey, currentTarget }: KeyboardEvent<HTMLFormElement>) {
  if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.requestSubmit();
}

export function PlaygroundPage() {
  const [input, setInput] = useDraft<Input>('playground input', { text: '' });
  const [policy, setPolicy] = useDraft<Policy>('playground policy', {});
  const [environmentId, setEnvironmentId] = useDraft('playground environment', '');
  // One context for all runs, so that a value keeps its token while the policy changes.
  const [contextId] = useState(randomId);
  const places = placesOf(useWorkspaces().data).filter(({ archived }) => !archived);

  const redact = useMutation({
    async mutationFn(): Promise<Run> {
      const { text, file } = input;
      const options = {
        environmentId: environmentId || undefined,
        title: file ? `Playground: ${file.name}` : 'Playground',
        // A locked environment refuses even an empty one.
        policy: Object.keys(policy).length > 0 ? policy : undefined,
      };
      const part = file ? await filePart(file) : undefined;
      // With a command in front, text that itself begins with one stays text.
      const parts = part ? [part] : [{ kind: 'text' as const, text: `/redact ${text}` }];
      const message = { parts, contextId, options: { ...options, skill: 'pii-redact' } };
      const id = await send(message).catch((error: unknown) => {
        throw hasStatus(error, 413) ? new Error(TOO_LARGE) : error;
      });
      return { id, message, input, policy, environmentId };
    },
  });
  const run = redact.data;
  const isStale = run && (run.input !== input || run.policy !== policy || run.environmentId !== environmentId);

  return (
    <Page title="Playground" about="Try a policy on text or a file. Each run is a real task, with an audit trail.">
      <div className="columns">
        <Form className="stack" action={{ ...redact, mutate: () => redact.mutate() }} onKeyDown={submitOnControlEnter}>
          <Source input={input} onChange={setInput}>
            <button className="primary" aria-busy={redact.isPending} title="Ctrl+Enter">
              Redact
            </button>
          </Source>
          <Card
            title="Policy"
            actions={
              <Select
                aria-label="Environment"
                value={environmentId || places[0]?.environmentId}
                options={places.map((place) => [place.environmentId, place.label])}
                onChange={setEnvironmentId}
              />
            }
          >
            <PolicyEditor policy={policy} onChange={setPolicy} inherits="The environment's" />
          </Card>
        </Form>
        <div className="stack">
          <ErrorNote error={redact.error} />
          {isStale && <p className="note calm">The input or the policy has changed. Redact again to see the effect.</p>}
          {run ? (
            <Outcome key={run.id} run={run} />
          ) : (
            <div className="card">
              <Empty title={redact.isPending ? 'Sending…' : 'Findings show here'}>
                Paste text, drop a file or use the example. Then press Redact, or Ctrl+Enter.
              </Empty>
            </div>
          )}
        </div>
      </div>
    </Page>
  );
}
