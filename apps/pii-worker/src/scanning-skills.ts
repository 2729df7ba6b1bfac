import { DETECTOR_VERSION } from '@blotter/pii';
import type { Policy } from '@blotter/policy';
import {
  countByType,
  countsOf,
  detectParts,
  inputOf,
  review,
  PasswordNeeded,
  redactParts,
  type Approval,
  type Found,
  type Placement,
  type Redacted,
  type Redactor,
  type Redactors,
} from '@blotter/redaction';
import { BUILT_IN, type ArtifactDraft, type Outcome, type Skill, type SkillContext } from '@blotter/skills';
import type { Part } from '@blotter/tasks';

/** `pii-detect`, `pii-redact` and `file-redact`. Each gives one artifact for each part, whatever its kind. */
export function scanningSkills(redactors: Redactors, placement: Placement): Skill[] {
  async function detect(task: SkillContext, { policy, ...work }: Approval) {
    const found = await redactors.use(placement, task, policy, (redactor) => detectParts(task, redactor, work));
    return found.map(findingsArtifact);
  }

  async function redact(task: SkillContext, { policy, ...work }: Approval) {
    const results = await redactors.use(placement, task, policy, (redactor) => redactParts(task, redactor, work));
    return Promise.all(results.map((result) => redactionArtifact(task, result)));
  }

  const running = (scan: typeof detect) => async (task: SkillContext) => {
    const withRedactor = <T>(policy: Policy, work: (redactor: Redactor) => Promise<T>) =>
      redactors.use(placement, task, policy, work);
    try {
      const approval = await review(task, { parts: inputOf(task), policy: task.policy, withRedactor });
      if ('state' in approval) return approval;
      const facts = { detector: DETECTOR_VERSION, reviewed: task.policy.review };
      await Promise.all(
        (await scan(task, approval)).map((draft) =>
          task.artifact({ ...draft, facts: { counts: draft.facts?.counts, ...facts } }),
        ),
      );
    } catch (error) {
      if (error instanceof PasswordNeeded) return error.outcome satisfies Outcome;
      throw error;
    }
  };

  return [
    { ...BUILT_IN.detect, run: running(detect) },
    { ...BUILT_IN.redact, run: running(redact) },
    { ...BUILT_IN.redactFiles, run: running(redact) },
  ];
}

function findingsArtifact({ entities }: Found): ArtifactDraft {
  // A place can hold raw values too, such as a JSON key or a sheet's name.
  const bare = entities.map(({ type, start, end, utf16Start, utf16End, score }) => ({
    type,
    start,
    end,
    utf16Start,
    utf16End,
    score,
  }));
  return {
    name: 'findings',
    parts: [data({ entities })],
    raw: { publicParts: [data({ entities: bare })] },
    facts: { counts: countByType(entities) },
  };
}

async function redactionArtifact(task: SkillContext, result: Redacted): Promise<ArtifactDraft> {
  const { part, tokens, report } = result;
  const kept = Buffer.isBuffer(tokens) ? { tokenFile: await task.saveFile({ bytes: tokens }) } : { tokens };
  return { name: part.name ?? 'redacted', parts: [part, data(report)], facts: { counts: countsOf([result]) }, ...kept };
}

const data = (value: unknown): Part => ({ kind: 'data', data: value });
