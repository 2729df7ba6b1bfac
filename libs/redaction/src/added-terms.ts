import { createScanner, type Fields, type Finding, type Scanner, type TaskScanner } from '@blotter/pii';
import { actionFor, type Policy } from '@blotter/policy';
import type { Found } from './scan-parts';

export interface ReviewedPolicy extends Policy {
  /** A reviewer's terms. Unlike the rest of `always`, they yield to no field rule and no action. */
  added?: string[];
}

/** The other actions may leave some of a value, such as the year of a date. */
const ERASING = new Set(['token', 'label', 'mask', 'remove']);

/** The policy under which a reviewer's terms are replaced, whatever it said of them before. */
export function withTerms(policy: ReviewedPolicy, terms: string[]): ReviewedPolicy {
  if (terms.length === 0) return policy;
  const entities =
    actionFor(policy, 'CUSTOM') === 'keep' ? { ...policy.entities, CUSTOM: 'token' as const } : policy.entities;
  return {
    ...policy,
    entities,
    always: [...(policy.always ?? []), ...terms],
    added: [...(policy.added ?? []), ...terms],
  };
}

/** A scanner that also finds the added terms in kept fields, and lets no replacement show one. */
export function enforcingTerms(scanner: TaskScanner, policy: ReviewedPolicy): Scanner {
  if (!policy.added) return scanner;
  const terms = createScanner(onlyTerms(policy, policy.added));
  const hitsIn = (text: string) => terms.find([{ text }])[0]!;
  const { fields, sparedNames } = scanner;
  // A file's reader applies the field rules itself, after `find`.
  const overrides: Pick<Fields, 'isKept' | 'apply'> = {
    isKept: (field, text) => fields.isKept(field, text) && hitsIn(text).length === 0,
    apply(field, text, findings) {
      const ruled = fields.apply(field, text, findings);
      return ruled === findings ? findings : covering(hitsIn(text), ruled, policy);
    },
  };
  return {
    fields: Object.assign(Object.create(fields) as Fields, overrides),
    sparedNames,
    find(passages) {
      const hits = terms.find(passages.map((passage) => ({ ...passage, field: undefined })));
      return scanner.find(passages).map((findings, index) => covering(hits[index]!, findings, policy));
    },
  };
}

/** The findings, changed and added to so that nothing is left of the hits. */
function covering(hits: Finding[], findings: Finding[], policy: Policy): Finding[] {
  const [touchesHit, touchesFinding] = [touching(hits), touching(findings)];
  const erases = ({ type, action }: Finding) =>
    (type === 'CUSTOM' && !action) || ERASING.has(action ?? actionFor(policy, type));
  return findings
    .map((each): Finding => (touchesHit(each) && !erases(each) ? { ...each, action: 'label' } : each))
    .concat(hits.filter((hit) => !touchesFinding(hit)))
    .sort((a, b) => a.start - b.start);
}

/** Tells whether a finding overlaps one of `others`. Both must come in order. */
function touching(others: Finding[]): (finding: Finding) => boolean {
  let next = 0;
  return ({ start, end }) => {
    while (next < others.length && others[next]!.end <= start) next++;
    return next < others.length && others[next]!.start < end;
  };
}

/** The policy that finds these terms and nothing else, so that no other finding hides one. */
export function onlyTerms(policy: Policy, terms: string[]): Policy {
  return { action: 'keep', always: terms, unreadable: 'allow', pictures: policy.pictures };
}

/** Finds the terms in a text, by the rules of `always`. */
export function termFinder(terms: string[]): (text: string) => Finding[] {
  const scanner = createScanner(onlyTerms({}, terms));
  return (text) => (terms.length > 0 ? scanner.find([{ text }])[0]! : []);
}

/** The terms that stand neither in what `onlyTerms` found nor in a file's name. */
export function unmatchedTerms(terms: string[], found: Found[]): string[] {
  const texts = found.flatMap(({ part, entities }) => [
    ...(part.kind === 'file' && part.name ? [part.name] : []),
    ...entities.flatMap(({ type, text }) => (type === 'CUSTOM' ? text : [])),
  ]);
  const distinct = [...new Set(texts)];
  return terms.filter((term) => {
    const find = termFinder([term]);
    return !distinct.includes(term) && !distinct.some((text) => find(text).length > 0);
  });
}
