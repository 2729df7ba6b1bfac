import { invalid, messageOf } from '@blotter/errors';
import { createRequire } from 'node:module';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { defineSkill, type Skill, type SkillInfo } from './skill';

export const BUILT_IN = {
  detect: {
    id: 'pii-detect',
    command: 'detect',
    name: 'Find personal data',
    description: 'Lists the personal data in text, JSON and files, with its type and place.',
    tags: ['pii', 'privacy'],
    examples: ['/detect John Smith lives at 123 Main St.'],
  },
  redact: {
    id: 'pii-redact',
    command: 'redact',
    name: 'Redact text',
    description: 'Replaces the personal data in text and JSON, by default with tokens that can be restored.',
    tags: ['pii', 'privacy', 'redaction'],
    examples: ['/redact John Smith, SSN 123-45-6789'],
  },
  redactFiles: {
    id: 'file-redact',
    command: 'redact',
    name: 'Redact files',
    description: 'Returns each PDF, Office, image or text file in the same format, with its personal data removed.',
    tags: ['pii', 'privacy', 'redaction', 'files'],
  },
  restore: {
    id: 'pii-restore',
    command: 'restore',
    name: 'Restore redacted text',
    description:
      'Puts back the values of tokens from the same context or from referenced tasks. Needs the restore scope.',
    tags: ['pii', 'privacy'],
    examples: ['/restore Dear [PERSON_k3f9x2m7qa0d],'],
  },
  delegate: {
    id: 'delegate',
    name: 'Delegate in private',
    description:
      "Redacts the message, hands it to the environment's downstream agent, and restores the tokens in its answer.",
    tags: ['privacy', 'delegation'],
    examples: ['/delegate Summarize this complaint from John Smith.'],
  },
} satisfies Record<string, SkillInfo>;

const BUILT_INS: readonly SkillInfo[] = Object.values(BUILT_IN);

/** The skills behind the APIs that are not A2A. No card lists them, and no message can name them. */
const CALL_SKILLS = ['openai/chat', 'openai/embeddings', 'presidio/analyze', 'presidio/anonymize'] as const;
export type CallSkill = (typeof CALL_SKILLS)[number];

export const isCallSkill = (id: string | undefined): boolean => CALL_SKILLS.includes(id as CallSkill);

export const callSkill = (id: CallSkill, run: Skill['run']): Skill => ({ id, name: id, description: id, run });

/** The built-in skills and the operator's own. */
export class SkillCatalog {
  readonly all: readonly SkillInfo[];

  constructor(readonly custom: readonly Skill[] = []) {
    this.all = [...BUILT_INS, ...custom];
    for (const skill of custom) {
      const taken =
        this.byId(skill.id) !== skill
          ? skill.id
          : this.byCommand(commandFor(skill)) !== skill && `/${commandFor(skill)}`;
      if (taken) throw invalid(`BLOTTER_SKILLS: two skills are called ${taken}. Rename one.`);
    }
  }

  /** Each module is a path or a package's name, and its default export is a skill or a list of skills. */
  static async load(modules: readonly string[]): Promise<SkillCatalog> {
    return new SkillCatalog((await Promise.all(modules.map(importSkills))).flat());
  }

  byId(id: string): SkillInfo | undefined {
    return this.all.find((skill) => skill.id === id);
  }

  byCommand(command: string | undefined): SkillInfo | undefined {
    return this.all.find((skill) => commandFor(skill) === command);
  }

  static isBuiltIn(id: string): boolean {
    return BUILT_INS.some((skill) => skill.id === id) || isCallSkill(id);
  }
}

export const commandFor = ({ command, id }: SkillInfo): string => command ?? id;

async function importSkills(name: string): Promise<Skill[]> {
  try {
    const path = existsSync(name) ? resolve(name) : createRequire(join(process.cwd(), 'index.js')).resolve(name);
    const { default: exported } = (await import(pathToFileURL(path).href)) as { default?: { default?: unknown } };
    // TypeScript compiled to CommonJS nests its default export.
    return ([exported?.default ?? exported].flat() as Skill[]).map(defineSkill);
  } catch (error) {
    throw invalid(`BLOTTER_SKILLS: ${name} gave no skill as its default export. ${messageOf(error).split('\n')[0]}`);
  }
}
