// What Blotter adds to tasks, messages and artifacts, in both versions.
import type { Artifact, Message, Metadata, Part, ShownTask } from '@blotter/tasks';
import type { MetadataKey } from './dialect';

export function taskMetadata({ origin, title, skill, createdAt, expiresAt }: ShownTask, key: MetadataKey): Metadata {
  const { workspaceId, environmentId } = origin;
  return { expiresAt, [key]: { workspaceId, environmentId, title, skill, createdAt, expiresAt } };
}

export function messageParts({ parts, questions }: Message, key: MetadataKey): Part[] {
  if (!questions) return parts;
  const pendingInput = { questions: questions.map((question) => ({ options: [], ...question })) };
  // Clients look for the questions in the first data part.
  const firstData = parts.findIndex(({ kind }) => kind === 'data');
  return parts.toSpliced(firstData < 0 ? parts.length : firstData, 0, {
    kind: 'data',
    data: { [key]: { pendingInput } },
  });
}

export function artifactParts({ artifactId, name, parts, createdAt, reviewed }: Artifact, key: MetadataKey): Part[] {
  if (key === 'blotter') return parts;
  const facts = {
    name,
    status: 'completed',
    reviewStatus: reviewed ? 'approved' : 'not-required',
    timestamp: createdAt,
  };
  return parts.map((part) => {
    const gradial = { artifactId, source: 'artifact', ...(part.kind !== 'file' && { type: part.kind, ...facts }) };
    return { ...part, metadata: { ...part.metadata, gradial } };
  });
}
