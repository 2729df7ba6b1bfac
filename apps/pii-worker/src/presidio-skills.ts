import { DETECTOR_VERSION, type Entity, type Span } from '@blotter/pii';
import {
  allowRulesOf,
  anonymize,
  candidatesOf,
  policyFor,
  resultsOf,
  rulesOf,
  supportedEntities,
  textsOf,
  type AnalyzeRequest,
  type AnonymizeRequest,
  type Candidate,
} from '@blotter/presidio';
import { countByType, type Placement, type Redactor, type Redactors } from '@blotter/redaction';
import { callSkill, type Skill, type SkillContext } from '@blotter/skills';
import type { DataPart } from '@blotter/tasks';

const KNOWN_TYPES = new Set(supportedEntities());
// Scoring the matches is done on the worker's own thread, where nothing else goes on meanwhile.
const MAX_MATCHES = 100_000;

/** The artifact of each is the body of Presidio's answer. */
export function presidioSkills(redactors: Redactors, placement: Placement): Skill[] {
  const requestOf = ({ message }: SkillContext) => (message.parts[0] as DataPart).data;
  return [
    callSkill('presidio/analyze', async (task) => {
      const request = requestOf(task) as AnalyzeRequest;
      const found = await redactors.use(placement, task, policyFor(request, task.policy), (redactor) =>
        analyze(request, redactor),
      );
      if (!found)
        return {
          state: 'failed',
          say: `The ad hoc recognizers match more than ${MAX_MATCHES} times. Narrow them, or split the text.`,
        };
      const results = textsOf(request).map((text, index) => resultsOf(request, text, found[index]!));
      await task.artifact({
        name: 'results',
        parts: [{ kind: 'data', data: { results } }],
        // An explanation quotes the caller's patterns.
        raw: request.return_decision_process,
        facts: { counts: countsOf(results.flat()), detector: DETECTOR_VERSION },
      });
    }),
    callSkill('presidio/anonymize', async (task) => {
      const result = anonymize(requestOf(task) as AnonymizeRequest);
      // The caller chose what is replaced, so the rest may hold anything.
      await task.artifact({
        name: 'anonymized',
        parts: [{ kind: 'data', data: result }],
        raw: true,
        facts: { counts: countsOf(result.items) },
      });
    }),
  ];
}

/** Gives nothing if the request's own rules match too often. */
async function analyze(request: AnalyzeRequest, redactor: Redactor): Promise<Candidate[][] | undefined> {
  const texts = textsOf(request);
  // The detector takes words of context as a field's label.
  const label = request.context?.join(' ');
  const contents = texts.map((text) => (label ? { data: { [label]: text } } : { text }));
  const entities = await redactor.detect({ contents, spared: [] });
  const rules = rulesOf(request);
  const matches: Span[][][] = [];
  let count = 0;
  for (const rule of rules) {
    const [ofRule] = await redactor.match({ rules: [rule], texts });
    count += ofRule!.reduce((sum, { length }) => sum + length, 0);
    if (count > MAX_MATCHES) return undefined;
    matches.push(ofRule!);
  }
  const candidates = texts.map((text, index) =>
    candidatesOf(
      request,
      text,
      entities[index]!.filter(({ inKey }) => !inKey).map(candidateOf),
      rules.map((rule, number) => [rule, matches[number]![index]!]),
    ),
  );

  const values = candidates.flatMap((ofText, index) => ofText.map(({ start, end }) => texts[index]!.slice(start, end)));
  const allowed = await redactor.match({ rules: allowRulesOf(request), texts: values });
  let next = 0;
  const isAllowed = (value: number) => allowed.some((ofRule) => ofRule[value]!.length > 0);
  return candidates.map((ofText) => ofText.filter(() => !isAllowed(next++)));
}

const candidateOf = ({ type, score, utf16Start, utf16End }: Entity): Candidate => ({
  type,
  score,
  start: utf16Start,
  end: utf16End,
});

/** Counts are logged for good, so a type that a caller made up is not named there. */
const countsOf = (results: { entity_type: string }[]) =>
  countByType(results.map(({ entity_type: type }) => ({ type: KNOWN_TYPES.has(type) ? type : 'CUSTOM' })));
