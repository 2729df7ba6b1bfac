import { createScanner, type Finding } from '@blotter/pii';
import { actionFor, type Policy } from '@blotter/policy';
import type { Found } from './scan-parts';

/** The policy under which a reviewer's terms are replaced, whatever it said of them before. */
export function withTerms(policy: Policy, terms: string[]): Policy {
  if (terms.length === 0) return policy;
  const entities =
    actionFor(policy, 'CUSTOM') === 'keep' ? { ...policy.entities, CUSTOM: 'token' as const } : policy.entities;
  return { ...policy, entities, always: [...(policy.always ?? []), ...terms] };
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
