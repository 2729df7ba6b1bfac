import { BlotterError, invalid } from '@blotter/errors';
import type { Policy } from '@blotter/policy';
import type { Message, Part, PolicyChoice, Queue, Route } from '@blotter/tasks';
import { BUILT_IN, SkillCatalog } from './catalog';
import type { SkillRequest } from './policy-for';

const SHORT_TEXT_CHARS = 10_000;
/** Indexing so many characters of a term takes about as long as reading one of text. */
const TERM_CHARS_PER_CHAR = 10;

/** The queue on which a skill works on a message. Refuses a skill that this caller or message cannot have. */
export function routeOf(id: string, message: Message, { caller, environment }: SkillRequest): Route {
  const { redact, redactFiles, restore, delegate } = BUILT_IN;
  if (id === delegate.id && !environment.delegate) {
    throw invalid('This environment has no downstream agent. An admin sets one with PATCH /api/environments/{id}.');
  }
  if (id === restore.id && !caller.mayRestore) throw needsRestore('pii-restore');
  if (id === restore.id && hasFiles(message))
    throw new BlotterError('unsupported-content', 'pii-restore takes text and data, not files.');
  const redacts = id === redact.id || id === redactFiles.id;
  return { skill: redacts ? (hasFiles(message) ? redactFiles : redact).id : id, queue: queueOf(id, message) };
}

function queueOf(id: string, message: Message): Queue {
  if (id === BUILT_IN.delegate.id || !SkillCatalog.isBuiltIn(id)) return 'agent';
  if (hasFiles(message)) return 'files';
  return isShortText(message.parts) ? 'text' : 'long-text';
}

/**
 * Whether parts are little enough to be worked on in a worker's main thread. Each of a policy's patterns reads them once
 * more. `setup` is other work, in characters of text.
 */
export function isShortText(parts: Part[], policy?: Policy, setup = 0): boolean {
  const lengthOf = (part: Part) =>
    part.kind === 'file' ? Infinity : (part.kind === 'text' ? part.text : JSON.stringify(part)).length;
  return (
    parts.reduce((sum, part) => sum + lengthOf(part), 0) * (1 + (policy?.patterns?.length ?? 0)) + setup <=
    SHORT_TEXT_CHARS
  );
}

/** In characters of text. An environment's lists are indexed once, but one that a request adds to is indexed whole again. */
export function indexingCost({ policy, shared }: PolicyChoice): number {
  const own = shared ? shared.own : policy;
  return (['always', 'never'] as const)
    .flatMap((list) => (own?.[list] && policy?.[list]) ?? [])
    .reduce((sum, term) => sum + 1 + term.length / TERM_CHARS_PER_CHAR, 0);
}

export const hasFiles = ({ parts }: Message): boolean => parts.some(({ kind }) => kind === 'file');

export const needsRestore = (what: string) =>
  new BlotterError('forbidden', `${what} needs the "restore" scope. Ask an admin for a credential that has it.`);
