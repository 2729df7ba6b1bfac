// What Presidio's analyzer does around its recognizers. Finding and matching are the caller's job.
import { actionFor, mergePolicies, type Action, type Policy } from '@blotter/policy';
import { withFlags, type AnalyzeRequest, type Pattern, type Recognizer } from './analyze-request';
import { LABELLED_IDS, nameOf, typesOf } from './entities';

// Presidio's figures for a context word among the words before a match.
const CONTEXT = { words: 5, chars: 200, gain: 0.35, leastScore: 0.4 };

/** In UTF-16 offsets. */
interface Span {
  start: number;
  end: number;
}

export interface Candidate extends Span {
  type: string;
  score: number;
  explanation?: object;
}

type Rule = ({ regex: string } | { terms: string[] }) & {
  recognizer: Recognizer;
  pattern: Partial<Pattern> & { score: number };
  /** One of the recognizer's words of context, if the request's own have it. */
  support?: string;
};

/** With a list of entities, the other types are kept, so that a link which is not wanted hides no address which is. */
export function policyFor({ entities }: AnalyzeRequest, base: Policy): Policy {
  if (!entities) return base;
  const changes = typesOf(base).flatMap((type): [string, Action][] => {
    if (!nameOf(type, entities) && !LABELLED_IDS.includes(type)) return [[type, 'keep']];
    return actionFor(base, type) === 'keep' ? [[type, 'label']] : [];
  });
  return mergePolicies(base, { entities: Object.fromEntries(changes) });
}

/** Those of the request's own recognizers that apply. */
export function rulesOf(request: AnalyzeRequest): Rule[] {
  const { ad_hoc_recognizers: recognizers = [], language, entities } = request;
  return recognizers
    .filter(
      (each) =>
        (each.supported_language ?? language) === language && (entities?.includes(each.supported_entity) ?? true),
    )
    .flatMap((recognizer) => {
      const { patterns = [], deny_list: terms = [], deny_list_score: score = 1 } = recognizer;
      const support = supportIn(contextOf(request), recognizer);
      const rules = patterns.map((pattern): Rule => ({
        regex: withFlags(pattern.regex),
        recognizer,
        pattern,
        support,
      }));
      return terms.length > 0
        ? [...rules, { terms, recognizer, pattern: { name: 'deny_list', score }, support }]
        : rules;
    });
}

/** A candidate whose text one of these matches is no result. */
export const allowRulesOf = (request: AnalyzeRequest): { regex: string }[] =>
  request.allow_list_match === 'regex'
    ? (request.allow_list ?? []).filter(Boolean).map((regex) => ({ regex: withFlags(regex, request.regex_flags) }))
    : [];

/** The detector's findings and the rules' matches in one text, less what the request filters out. */
export function candidatesOf(
  request: AnalyzeRequest,
  text: string,
  found: Candidate[],
  matches: [Rule, Span[]][],
): Candidate[] {
  const allowed = new Set(request.allow_list_match === 'regex' ? [] : request.allow_list);
  const context = contextOf(request);
  return [
    ...found.flatMap((each) => {
      const label = LABELLED_IDS.includes(each.type) ? `${wordsBefore(text, each)} ${context}` : '';
      const type = nameOf(each.type, request.entities, label);
      return type ? { ...each, type } : [];
    }),
    ...matches.flatMap(([rule, spans]) => spans.map((span) => scored(text, rule, span))),
  ].filter(
    ({ start, end, score }) =>
      score > 0 && score >= (request.score_threshold ?? 0) && !allowed.has(text.slice(start, end)),
  );
}

function wordsBefore(text: string, { start }: Span): string {
  const before = text.slice(Math.max(0, start - CONTEXT.chars), start).match(/[\p{L}\p{N}]+/gu) ?? [];
  return before.slice(-CONTEXT.words).join(' ').toLowerCase();
}

const contextOf = ({ context = [] }: AnalyzeRequest) => context.join(' ').toLowerCase();

const supportIn = (words: string, { context }: Recognizer) =>
  context?.find((each) => words.includes(each.toLowerCase()));

function scored(text: string, { recognizer, pattern, support }: Rule, span: Span): Candidate {
  const word = support ?? supportIn(wordsBefore(text, span), recognizer);
  const score =
    word && pattern.score > 0 ? Math.min(1, Math.max(CONTEXT.leastScore, pattern.score + CONTEXT.gain)) : pattern.score;
  const explanation = {
    recognizer: recognizer.name ?? 'PatternRecognizer',
    pattern_name: pattern.name ?? null,
    pattern: pattern.regex ?? null,
    original_score: pattern.score,
    score_context_improvement: score - pattern.score,
    supportive_context_word: word ?? '',
  };
  return { ...span, type: recognizer.supported_entity, score, explanation };
}

/** In Presidio's form and order, with offsets in code points. */
export function resultsOf(
  { return_decision_process: explains }: AnalyzeRequest,
  text: string,
  candidates: Candidate[],
) {
  const pointAt = codePointsOf(text);
  return withoutRepeats(candidates)
    .sort((a, b) => b.score - a.score || a.start - b.start)
    .map((each) => ({
      analysis_explanation: explains ? explanationOf(each) : null,
      end: pointAt(each.end),
      entity_type: each.type,
      score: each.score,
      start: pointAt(each.start),
    }));
}

/** Drops what lies within a result of its type that is at least as sure. */
function withoutRepeats(candidates: Candidate[]): Candidate[] {
  const furthest = new Map<string, Candidate>();
  return candidates
    .toSorted((a, b) => a.start - b.start || b.end - a.end || b.score - a.score)
    .filter((each) => {
      const outer = furthest.get(each.type);
      if (!outer || each.end > outer.end) return furthest.set(each.type, each);
      return each.score > outer.score;
    });
}

const explanationOf = ({ score, explanation }: Candidate) => ({
  recognizer: 'Blotter',
  pattern_name: null,
  pattern: null,
  original_score: score,
  score,
  textual_explanation: null,
  score_context_improvement: 0,
  supportive_context_word: '',
  validation_result: null,
  ...explanation,
});

function codePointsOf(text: string): (offset: number) => number {
  if (!/[\u{10000}-\u{10ffff}]/u.test(text)) return (offset) => offset;
  const points = new Uint32Array(text.length + 1);
  let [unit, point] = [0, 0];
  for (const character of text) points[(unit += character.length)] = ++point;
  return (offset) => points[offset]!;
}
