import { BlotterError, invalid } from '@blotter/errors';
import type { FilePart } from '@blotter/tasks';
import { isObject, listOf, type JsonObject } from './json';

const DATA_URL = /^data:([^,]{0,200}?)(;base64)?,/i;
const PART_TYPES = ['text', 'refusal', 'image_url', 'file'];

/** Where a picture or a file stands in a request. */
interface Place {
  path: string;
  holder: JsonObject;
  key: 'url' | 'file_data';
}

/** Takes the pictures and files out of a chat's request, and leaves their numbers. Refuses what cannot be inspected. */
export function takeFiles(request: JsonObject): { path: string; part: FilePart }[] {
  return placesIn(request).map(({ path, holder, key }, index) => {
    const { [key]: source, filename } = holder;
    if (typeof source !== 'string') throw invalid(`${path} must be a string.`);
    holder[key] = `file ${index + 1}`;
    delete holder.filename;
    const name = typeof filename === 'string' ? filename : undefined;
    return { path, part: { kind: 'file', name, ...contentOf(source, key) } };
  });
}

/** Puts the redacted files in the places that `takeFiles` left. */
export function putFiles(request: JsonObject, files: { name?: string; mediaType?: string; bytes: Buffer }[]): void {
  placesIn(request).forEach(({ holder, key }, index) => {
    const { name, mediaType = 'application/octet-stream', bytes } = files[index]!;
    holder[key] = `data:${mediaType.replaceAll(' ', '')};base64,${bytes.toString('base64')}`;
    if (key === 'file_data') holder.filename = name;
  });
}

function contentOf(source: string, key: Place['key']): Pick<FilePart, 'url' | 'bytes' | 'mediaType'> {
  const [head, mediaType, base64] = DATA_URL.exec(source) ?? [];
  if (head === undefined) return key === 'url' ? { url: source } : { bytes: source };
  if (!base64) throw invalid('A data: URL must be in base64.');
  return { mediaType, bytes: source.slice(head.length) };
}

function placesIn({ messages }: JsonObject): Place[] {
  return listOf(messages).flatMap((message, number) =>
    listOf(isObject(message) && message.content).flatMap((part, index) =>
      placeOf(part, `messages[${number}].content[${index}]`),
    ),
  );
}

function placeOf(part: unknown, path: string): Place[] {
  if (!isObject(part) || !PART_TYPES.includes(part.type as string))
    throw cannotInspect(path, `Blotter takes parts of the types ${PART_TYPES.join(', ')}`);
  const type = part.type as string;
  if (type !== 'image_url' && type !== 'file') return [];
  const holder = part[type];
  if (!isObject(holder)) throw invalid(`${path}.${type} must be an object.`);
  if (holder.file_id != null) throw cannotInspect(`${path}.${type}.file_id`, 'Send the file itself, as file_data');
  const key = type === 'file' ? 'file_data' : 'url';
  return [{ path: `${path}.${type}.${key}`, holder, key }];
}

export const cannotInspect = (what: string, cure: string): BlotterError =>
  new BlotterError('unsupported-content', `${what} cannot be inspected for personal data. ${cure}.`);
