import type { Content, Entry, FilePart, Payload, Piece } from './content';
import type { RecordedEvent } from './events';
import { filesIn } from './pieces';
import type { Task } from './task';

const MAX_NOTES = 32;

/** The content of `before` after one more event. Without the first payload there is none. */
export function evolveContent(before: Task, event: RecordedEvent): Content | undefined {
  const content = before.content ?? begin(event);
  if (!content || event.type === 'task.purged') return undefined;
  const after = Object.assign({ ...content }, changes(before, content, event));
  after.bytes += event.bytes ?? 0;
  if (event.content && event.type !== 'webhook.added') {
    after.payloads = { ...content.payloads };
    after.payloads[event.version] = event.content;
  }
  return after;
}

function begin(event: RecordedEvent): Content | undefined {
  if (event.type !== 'task.submitted' || event.content?.contextId === undefined) return undefined;
  const { contextId, title } = event.content;
  return { contextId, title, bytes: 0, history: [], artifacts: [], tokens: [], notes: [], webhooks: [], payloads: {} };
}

function changes(before: Task, content: Content, event: RecordedEvent): Partial<Content> {
  const { version, bytes = 0 } = event;
  const payload = (event.content ?? {}) as Payload;
  const piece = (files = filesIn(payload)): Piece => ({ version, bytes, blobIds: blobIdsOf(files) });
  const status = (): Content['status'] => {
    if (!event.content && bytes === 0) return undefined;
    const { reviewersOnly, questions } = payload.message ?? {};
    return { reviewersOnly, asksSecret: questions?.some(({ type }) => type === 'secret'), ...piece() };
  };
  const said = (): Partial<Content> => {
    const current = status();
    if (!current) return { status: undefined };
    const entry: Entry = { role: 'agent', owner: payload.message?.raw?.owner, ...piece() };
    return { status: current, history: [...content.history, entry] };
  };
  const withFiles = (message: number | undefined) => ({
    history: content.history.map((entry) => (entry.version === message ? { ...entry, files: piece() } : entry)),
  });
  const kept = (): Partial<Content> => {
    const { tokens = {}, tokenFile, notes } = payload;
    const hasTokens = tokenFile !== undefined || Object.keys(tokens).length > 0;
    const [turn] = before.turns;
    const note = notes &&
      turn && { sender: turn.sender, turn: turn.message, names: Object.keys(notes), version, bytes };
    return {
      tokens: hasTokens ? [...content.tokens, piece(tokenFile ? [tokenFile] : [])] : content.tokens,
      notes: note ? [...content.notes, note].slice(-MAX_NOTES) : content.notes,
    };
  };

  switch (event.type) {
    case 'task.submitted':
    case 'message.received': {
      const hidden = (event.data.answer && content.status?.asksSecret) || undefined;
      const hasPolicy = (payload.policy ?? payload.shared) && true;
      return {
        history: [...content.history, { role: 'user', owner: event.actor, hasPolicy, hidden, version, bytes }],
        status: event.type === 'task.submitted' ? undefined : content.status,
      };
    }
    case 'task.working':
    case 'progress.reported':
      return { status: status() };
    case 'task.input-required':
    case 'task.auth-required':
    case 'task.canceled':
      return said();
    case 'message.consumed':
    case 'task.completed':
    case 'task.failed':
    case 'task.rejected':
      return { memory: undefined, ...said() };
    case 'attempt.expired':
    case 'attempt.released':
      return event.data.lane === 'run' ? { artifacts: content.artifacts.slice(0, before.keptArtifacts) } : {};
    case 'files.received':
      return withFiles(content.history.at(-1)?.version);
    case 'files.fetched':
      return withFiles(event.data.message);
    case 'artifact.added': {
      const artifacts = [...content.artifacts];
      const earlier = event.data.append ? artifacts[event.data.number - 1] : undefined;
      artifacts[event.data.number - 1] = [...(earlier ?? []), piece()];
      return { artifacts, ...kept() };
    }
    case 'tokens.saved':
    case 'notes.saved':
      return kept();
    case 'memory.saved':
      return { memory: { version, bytes } };
    case 'webhook.added':
      return event.content
        ? { webhooks: [...content.webhooks, { ...event.content, number: version, owner: event.actor }] }
        : {};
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

function blobIdsOf(files: FilePart[]): string[] | undefined {
  const ids = files.flatMap(({ blobId }) => blobId ?? []);
  return ids.length > 0 ? ids : undefined;
}
