import type { Content, Entry, FilePart, Message } from './content';
import type { RecordedEvent } from './events';
import type { Task } from './task';

/** The content of `before` after one more event. Without the payloads there is none. */
export function evolveContent(before: Task, event: RecordedEvent): Content | undefined {
  const content = before.content ?? begin(event);
  if (!content || event.type === 'task.purged') return undefined;
  return Object.assign({}, content, changes(before, content, event), { bytes: content.bytes + (event.bytes ?? 0) });
}

function begin(event: RecordedEvent): Content | undefined {
  if (event.type !== 'task.submitted' || event.content?.contextId === undefined) return undefined;
  const { contextId, title } = event.content;
  return { contextId, title, bytes: 0, history: [], artifacts: [], tokens: {}, tokenFiles: [], webhooks: [] };
}

function changes(before: Task, content: Content, event: RecordedEvent): Partial<Content> {
  const { version } = event;
  const said = (message: Message | undefined) => ({
    statusMessage: message,
    history: message ? [...content.history, { version, message }] : content.history,
  });

  switch (event.type) {
    case 'task.submitted':
    case 'message.received': {
      const { message, policy } = event.content!;
      const hidden = event.data.answer && content.statusMessage?.questions?.some(({ type }) => type === 'secret');
      const entry = { version, message: { raw: { owner: event.actor }, ...message }, policy, hidden };
      const statusMessage = event.type === 'task.submitted' ? undefined : content.statusMessage;
      return { history: [...content.history, entry], statusMessage };
    }
    case 'task.working':
    case 'progress.reported':
      return { statusMessage: event.content?.message };
    case 'task.input-required':
    case 'task.auth-required':
    case 'task.canceled':
      return said(event.content?.message);
    case 'message.consumed':
    case 'task.completed':
    case 'task.failed':
    case 'task.rejected':
      return { memory: undefined, ...said(event.content?.message) };
    case 'attempt.expired':
    case 'attempt.released':
      return event.data.lane === 'run' ? { artifacts: content.artifacts.slice(0, before.keptArtifacts) } : {};
    case 'files.fetched': {
      const { files } = event.content!;
      return {
        history: content.history.map((entry) =>
          entry.version === event.data.message ? withFiles(entry, files) : entry,
        ),
      };
    }
    case 'artifact.added': {
      const { artifact, tokens, tokenFile } = event.content!;
      const artifacts = [...content.artifacts];
      const earlier = event.data.append ? artifacts[event.data.number - 1] : undefined;
      artifacts[event.data.number - 1] = earlier
        ? { ...earlier, parts: [...earlier.parts, ...artifact.parts] }
        : artifact;
      return {
        artifacts,
        tokens: tokens ? { ...content.tokens, ...tokens } : content.tokens,
        tokenFiles: tokenFile ? [...content.tokenFiles, tokenFile] : content.tokenFiles,
      };
    }
    case 'memory.saved':
      return { memory: event.content!.memory };
    case 'webhook.added':
      return { webhooks: [...content.webhooks, { ...event.content!, number: version, owner: event.actor }] };
    case 'webhook.removed':
      return { webhooks: content.webhooks.filter(({ number }) => number !== event.data.number) };
    case 'attempt.claimed':
    case 'cleanup.finished':
    case 'content.restored':
    case 'content.read':
    case 'file.downloaded':
    case 'task.purged':
      return {};
  }
}

function withFiles(entry: Entry, files: FilePart[]): Entry {
  let next = 0;
  const parts = entry.message.parts.map((part) => (part.kind === 'file' ? files[next++]! : part));
  return { ...entry, message: { ...entry.message, parts } };
}
