import { ApiError, request } from './http';
import type { Part, Task } from './types';

const VERSION_NOT_SUPPORTED = -32009;

async function call<T>(path: string, version: string, method: string, params: object): Promise<T> {
  const body = { jsonrpc: '2.0', id: 1, method, params };
  return (await request<{ result: T }>(path, { body, headers: { 'a2a-version': version } })).result;
}

// The hand-off endpoint speaks 0.3 in every protocol mode, so tasks come in one shape.
export const getTask = (id: string) => call<Task>('/rest/a2a', '0.3', 'tasks/get', { id });
export const cancelTask = (id: string) => call<Task>('/rest/a2a', '0.3', 'tasks/cancel', { id });

export interface Outgoing {
  parts: Part[];
  taskId?: string;
  contextId?: string;
  options?: object;
}

/** Gives the task's id without waiting. It uses the standard endpoint, which takes file bytes and reopens nothing. */
export async function send({ parts, options, ...place }: Outgoing): Promise<string> {
  const [message, metadata] = [{ ...place, messageId: randomId() }, { blotter: options }];
  try {
    const params = { message: { ...message, role: 'user', parts }, metadata, configuration: { blocking: false } };
    return (await call<Task>('/a2a', '0.3', 'message/send', params)).id;
  } catch (error) {
    if (!(error instanceof ApiError && error.code === VERSION_NOT_SUPPORTED)) throw error;
    const params = {
      message: { ...message, role: 'ROLE_USER', parts: parts.map(partInV1) },
      metadata,
      configuration: { returnImmediately: true },
    };
    return (await call<{ task: Task }>('/a2a', '1.0', 'SendMessage', params)).task.id;
  }
}

function partInV1(part: Part): object {
  if (part.kind === 'file') return { raw: part.file.bytes, filename: part.file.name };
  return part.kind === 'text' ? { text: part.text } : { data: part.data };
}

/** `crypto.randomUUID` is missing on pages that come over plain HTTP from another machine. */
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('');

export function filePart(file: File): Promise<Part> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. Choose it again.`));
    reader.onload = () => {
      const bytes = (reader.result as string).split(',')[1] ?? '';
      resolve({ kind: 'file', file: { name: file.name, bytes } });
    };
    reader.readAsDataURL(file);
  });
}

/** A field of the first data part that has it. */
export function dataField<T>(parts: Part[] | undefined, name: string): T | undefined {
  return parts
    ?.map((part) => (part.kind === 'data' ? (part.data[name] as T) : undefined))
    .find((value) => value != null);
}
