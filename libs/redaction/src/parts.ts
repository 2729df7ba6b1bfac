import type { Content } from '@blotter/pii';
import type { SkillContext } from '@blotter/skills';
import type { DataPart, Part, TextPart } from '@blotter/tasks';

export const contentOf = (part: TextPart | DataPart): Content =>
  part.kind === 'text' ? { text: part.text } : { data: part.data };

/** A part's name and metadata are not inspected, so they are not carried over. */
export const partOf = (content: Content): Part =>
  'text' in content ? { kind: 'text', ...content } : { kind: 'data', ...content };

/** The parts to work on. Text beside files with no command is an instruction, and is not one of them. */
export function inputOf({ message: { parts }, hasCommand }: SkillContext): Part[] {
  const hasInstruction = !hasCommand && parts.some(({ kind }) => kind === 'file');
  return hasInstruction ? parts.filter(({ kind }) => kind !== 'text') : parts;
}

export function countByType(entities: { type: string }[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { type } of entities) counts[type] = (counts[type] ?? 0) + 1;
  return counts;
}
