// What `import ... from 'blotter-a2a'` gives.
export {
  createRestorer,
  detect,
  redact,
  restore,
  type Entity,
  type RedactedEntity,
  type Redaction,
  type RedactOptions,
} from '@blotter/pii';
export type { Restorer } from '@blotter/tokens';
export { PolicyError, type Action, type FieldRule, type Policy, type Preset } from '@blotter/policy';
export {
  defineSkill,
  type Answer,
  type ArtifactDraft,
  type OpenArtifact,
  type Outcome,
  type Saying,
  type Skill,
  type SkillContext,
} from '@blotter/skills';
export type { DataPart, FilePart, Message, Part, Question, TextPart } from '@blotter/tasks';
export { redactFile, type FileRedaction, type RedactFileOptions } from './redact-file';
