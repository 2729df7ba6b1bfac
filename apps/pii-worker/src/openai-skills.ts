import { piecesOf, withPieces, type JsonObject, type Kind, type Piece } from '@blotter/openai';
import { DETECTOR_VERSION } from '@blotter/pii';
import { mergePolicies } from '@blotter/policy';
import {
  countsOf,
  PasswordNeeded,
  readTokens,
  redactParts,
  type Placement,
  type Redacted,
  type Redactors,
  type Tokens,
} from '@blotter/redaction';
import { callSkill, type Skill, type SkillContext } from '@blotter/skills';
import type { DataPart, Part, TextPart } from '@blotter/tasks';
import { withoutEchoes } from './echoes';

/** A field that is taken whole. No caller's data is likely to have one of this name. */
const IDENTITY = 'end user login';

/** Each redacts a request for the provider. Its artifact is what is sent: the request, then its files, then a report. */
export function openAiSkills(redactors: Redactors, placement: Placement): Skill[] {
  async function run(kind: Kind, task: SkillContext): Promise<void> {
    const [first, ...files] = task.message.parts;
    const request = (first as DataPart).data as JsonObject;
    const pieces = piecesOf(kind, request);
    const policy = mergePolicies(task.policy, { fields: { [IDENTITY]: 'token' } });
    const { results, tokens, values } = await redactors.use(placement, task, policy, async (redactor) => {
      const results = await redactParts(task, redactor, { parts: [...pieces.map(partOf), ...files] });
      const tokens = await tokensOf(results);
      const values = pieces.map((piece, index) => valueOf(piece, results[index]!.part));
      const echoing = pieces.flatMap((piece, index) => ('mayEcho' in piece ? index : []));
      const cleaned = await withoutEchoes(
        redactor,
        echoing.map((index) => values[index] as string),
        tokens,
      );
      echoing.forEach((index, at) => (values[index] = cleaned[at]));
      return { results, tokens, values };
    });
    // That fails the task with the file's cause, and nothing is sent.
    if (task.hasRefusedFiles) return;
    const counts = countsOf(results);
    const removed = [...new Set(results.flatMap(({ report }) => ('removed' in report ? report.removed : [])))];
    await task.artifact({
      name: 'For the provider',
      parts: [
        { kind: 'data', data: withPieces(kind, request, values) },
        ...results.slice(pieces.length).map(({ part }) => part),
        { kind: 'data', data: { counts, removed } },
      ],
      tokens,
      facts: { counts, detector: DETECTOR_VERSION },
    });
  }

  return (['chat', 'embeddings'] as const).map((kind) =>
    callSkill(`openai/${kind}`, (task) =>
      run(kind, task).catch((error: unknown) => {
        if (!(error instanceof PasswordNeeded)) throw error;
        return { state: 'failed', say: 'A password protects one of the files. Send it without.' };
      }),
    ),
  );
}

function partOf(piece: Piece): Part {
  if ('text' in piece) return { kind: 'text', text: piece.text };
  return { kind: 'data', data: 'data' in piece ? piece.data : { [IDENTITY]: piece.identity } };
}

function valueOf(piece: Piece, redacted: Part): unknown {
  if ('text' in piece) return (redacted as TextPart).text;
  const { data } = redacted as DataPart;
  return 'data' in piece ? data : Object.values(data as JsonObject)[0];
}

async function tokensOf(results: Redacted[]): Promise<Tokens> {
  const all: Tokens = {};
  for (const { tokens } of results)
    Object.assign(all, Buffer.isBuffer(tokens) ? await readTokens([tokens], () => true) : tokens);
  return all;
}
