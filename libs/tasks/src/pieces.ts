import type { Artifact, Content, Entry, FilePart, Message, Payload, Piece } from './content';
import type { Task } from './task';

/** A task up to this size keeps all its payloads at hand, and so is read in one step. */
const SMALL_TASK_BYTES = 6000;

/** The task without its payloads, unless it is small. */
export function lightened<T extends Task>(task: T): T {
  const { content } = task;
  return content && content.bytes > SMALL_TASK_BYTES ? { ...task, content: { ...content, payloads: {} } } : task;
}

/** Those of the pieces that are not at hand, each once. */
export function missingPieces({ payloads }: Content, pieces: readonly Piece[]): Piece[] {
  const missing = pieces.filter(({ version }) => !payloads[version]);
  return missing.length > 1 ? [...new Map(missing.map((piece) => [piece.version, piece])).values()] : missing;
}

export const bytesOf = (pieces: readonly Piece[]): number => pieces.reduce((sum, { bytes }) => sum + bytes, 0);

export function payloadOf({ payloads }: Content, { version }: Piece): Payload {
  const payload = payloads[version];
  if (!payload) throw new Error(`The payload of event ${version} was not asked for when the task was opened`);
  return payload;
}

export const memoryOf = (content: Content): unknown => content.memory && payloadOf(content, content.memory).memory;

export const entryAt = ({ history }: Content, version: number): Entry =>
  history.findLast((entry) => entry.version === version)!;

/** What `messageAt` reads. */
export const piecesOf = (entry: Entry): Piece[] => (entry.files ? [entry, entry.files] : [entry]);

export function messageAt(content: Content, entry: Entry): Message {
  const message = payloadOf(content, entry).message!;
  if (entry.role === 'agent') return message;
  const files = entry.files && payloadOf(content, entry.files).files!;
  let next = 0;
  const parts = files ? message.parts.map((part) => (part.kind === 'file' ? files[next++]! : part)) : message.parts;
  return Object.assign({ raw: { owner: entry.owner! } }, message, { parts });
}

export function artifactOf(content: Content, chunks: readonly Piece[]): Artifact {
  const all = chunks.map((chunk) => payloadOf(content, chunk).artifact!);
  return all.length === 1 ? all[0]! : { ...all[0]!, parts: all.flatMap(({ parts }) => parts) };
}

/** The files that a payload's message, artifact or list of files names. */
export function filesIn({ message, artifact, files = [] }: Payload): FilePart[] {
  const holder = message ?? artifact;
  if (!holder) return files;
  return [...holder.parts, ...(holder.raw?.publicParts ?? [])].filter((part) => part.kind === 'file');
}

/** A file that came with a message is the original, even if a skill gave it back. */
export function roleOf({ content }: Task, blobId: string): 'original' | 'result' {
  const isSent = content?.history.flatMap(piecesOf).some(({ blobIds }) => blobIds?.includes(blobId));
  return isSent ? 'original' : 'result';
}

/** Every stored file that a task refers to, with the piece that names it. */
export function filesOf({ content }: Task): { blobId: string; piece: Piece }[] {
  if (!content) return [];
  const { history, artifacts, status, tokens } = content;
  const pieces = [...history.flatMap(piecesOf), ...artifacts.flat(), ...(status ? [status] : []), ...tokens];
  return pieces.flatMap((piece) => piece.blobIds?.map((blobId) => ({ blobId, piece })) ?? []);
}
