import { restoreContent } from '@blotter/pii';
import { contentOf, partOf } from '@blotter/redaction';
import type { SkillContext } from '@blotter/skills';
import type { Part } from '@blotter/tasks';
import type { WirePart } from './downstream';

/** What the downstream agent said: with the tokens restored for the sender, and as it came for everyone else. */
export async function restored(task: SkillContext, wire: WirePart[], tokens: Record<string, string>) {
  const publicParts: Part[] = [];
  for (const part of wire) {
    const last = publicParts.at(-1);
    // An answer that was streamed may be cut inside a token.
    if (part.text !== undefined && last?.kind === 'text' && /\[\w*$/.test(last.text.slice(-64))) last.text += part.text;
    else publicParts.push(await fromWire(task, part));
  }
  const parts = publicParts.map((part) =>
    part.kind === 'file' ? part : partOf(restoreContent(contentOf(part), (token) => tokens[token]).content),
  );
  return { parts, raw: { publicParts } };
}

async function fromWire(
  task: SkillContext,
  { text, data, raw, url, filename: name, mediaType }: WirePart,
): Promise<Part> {
  if (raw !== undefined) return task.saveFile({ bytes: Buffer.from(raw, 'base64'), name, mediaType });
  if (url !== undefined) return { kind: 'file', url, name, mediaType };
  return text === undefined ? { kind: 'data', data: data ?? null } : { kind: 'text', text };
}
