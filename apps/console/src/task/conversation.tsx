import type { Task } from '../api/types';
import { ArtifactView, Parts } from './parts';

export const Withheld = () => (
  <p className="soft">Messages are shown only to their sender and to holders of the restore scope.</p>
);

export function History({ task: { id, history = [] } }: { task: Task }) {
  if (history.length === 0) return <Withheld />;
  return history.map(({ role, parts }, index) => (
    <div key={index} className="stack tight">
      <h3>{role === 'user' ? 'Caller' : 'Blotter'}</h3>
      {/* An agent's data parts repeat its text for programs. */}
      <Parts taskId={id} parts={parts.filter(({ kind }) => role === 'user' || kind !== 'data')} />
    </div>
  ));
}

export const Artifacts = ({ task: { id, artifacts = [] } }: { task: Task }) =>
  artifacts.map((artifact) => (
    <div key={artifact.artifactId} className="stack tight">
      <h3>{artifact.name ?? artifact.artifactId}</h3>
      <ArtifactView taskId={id} artifact={artifact} />
    </div>
  ));
