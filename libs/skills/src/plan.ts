import { BlotterError, invalid } from '@blotter/errors';
import type { Policy } from '@blotter/policy';
import { isPaused, type LiveTask, type Message, type Part, type Plan, type Queue, type Route } from '@blotter/tasks';
import { randomUUID } from 'node:crypto';
import { BUILT_IN, commandFor, SkillCatalog } from './catalog';
import { commandOf, withoutCommand } from './command';
import { delegationPolicy, policyFor, policyOfQuestion, type SkillRequest } from './policy-for';
import type { Answer, SkillInfo } from './skill';

const SHORT_TEXT_CHARS = 10_000;

/** Works out which skill and policy a message gets, as a new task or as a message to `task`. */
export function planMessage(catalog: SkillCatalog, request: SkillRequest, task?: LiveTask): Plan {
  const named = namedSkill(catalog, request);
  const isAnswer = task && isPaused(task.state);
  const plan = isAnswer ? planAnswer(catalog, request, task, named) : planTurn(catalog, request, task, named);
  const asked = isAnswer && task.turns[0]!.route ? task : undefined;
  const route = plan.route ?? plan.chosen ?? asked?.turns[0]!.route;
  const policy = route?.skill === BUILT_IN.delegate.id ? delegationPolicy(request) : policyFor(request, task);
  for (const routed of [plan.route, plan.chosen]) {
    // Matching can be slow, and must not hold up the thread that all short tasks share.
    if (
      routed?.queue === 'text' &&
      policy?.patterns?.length &&
      (plan.chosen || !isShortText(request.message.parts, policy))
    )
      routed.queue = 'long-text';
  }
  plan.policy = asked ? policyOfQuestion(asked, request, policy) : policy;
  return plan;
}

function planTurn(
  catalog: SkillCatalog,
  request: SkillRequest,
  task: LiveTask | undefined,
  named: SkillInfo | undefined,
): Plan {
  const { message, environment } = request;
  const id =
    named?.id ?? task?.skill ?? environment.defaultSkill ?? (hasFiles(message) ? BUILT_IN.redactFiles.id : undefined);
  if (id === undefined) return { question: whichSkill(catalog) };
  if (!catalog.byId(id))
    throw invalid(`The skill "${id}", which this message would get by default, is not installed. Name another.`);
  return { route: routeOf(id, message, request) };
}

function planAnswer(catalog: SkillCatalog, request: SkillRequest, task: LiveTask, named: SkillInfo | undefined): Plan {
  const { message, caller } = request;
  const turn = task.turns[0]!;
  if (turn.route) return checkAnswer(request, task, catalog.byCommand(commandOf(message)));

  // The right skill or policy would show the message's raw values to whoever chose it.
  if (turn.sender !== caller.principalId && !caller.mayRestore)
    throw needsRestore("Choosing a skill for another's message");
  const skill = named ?? answeredSkill(catalog, message) ?? (hasFiles(message) ? BUILT_IN.redactFiles : undefined);
  if (!skill) return { question: whichSkill(catalog) };
  // The restored text would go to the first message's sender, whatever their scopes.
  if (skill.id === BUILT_IN.restore.id && turn.sender !== caller.principalId) {
    throw new BlotterError('forbidden', "Only a message's sender may choose pii-restore for it.");
  }
  const original = task.content.history.find(({ version }) => version === turn.message)!.message;
  const route = bringsWork(catalog, request) ? routeOf(skill.id, message, request) : undefined;
  return { chosen: routeOf(skill.id, original, request), route };
}

/** Refuses what cannot be the answer to a skill's question, which would otherwise be acknowledged and never worked on. */
function checkAnswer({ caller }: SkillRequest, task: LiveTask, commanded: SkillInfo | undefined): Plan {
  const { sender, route } = task.turns[0]!;
  const isReview = task.content.statusMessage?.reviewersOnly;
  if (isReview && !caller.mayRestore) throw needsRestore('Reviewing findings');
  // Its values would be restored in a result that goes to the sender.
  if (route!.skill === BUILT_IN.delegate.id && !isReview && sender !== caller.principalId) {
    throw new BlotterError('forbidden', "Only a message's sender may answer the downstream agent's question about it.");
  }
  if (commanded && (commanded.id !== route!.skill || SkillCatalog.isBuiltIn(commanded.id))) {
    throw invalid(`The task is waiting for an answer, and takes no /${commandFor(commanded)} until it has one.`);
  }
  return {};
}

/** Whether the message that chooses a skill also holds something for that skill to work on. */
function bringsWork(catalog: SkillCatalog, { message, options }: SkillRequest): boolean {
  const isCommand = catalog.byCommand(commandOf(message)) !== undefined;
  const textIsWork = isCommand || (options.skill !== undefined && !answeredSkill(catalog, message));
  return (isCommand ? withoutCommand(message) : message).parts.some((part) =>
    part.kind === 'text' ? textIsWork && part.text.trim() !== '' : part.kind === 'file' || !answersOf(part),
  );
}

function namedSkill(catalog: SkillCatalog, { message, options }: SkillRequest): SkillInfo | undefined {
  const commanded = catalog.byCommand(commandOf(message));
  if (options.skill === undefined) return commanded;
  const skill = catalog.byId(options.skill);
  if (!skill)
    throw invalid(`metadata.blotter.skill names no skill. Use one of ${catalog.all.map(({ id }) => id).join(', ')}.`);
  if (commanded && commandFor(commanded) !== commandFor(skill)) {
    throw invalid(
      `metadata.blotter.skill is ${skill.id}, but the text begins with /${commandFor(commanded)}. Keep one of the two.`,
    );
  }
  return skill;
}

/** The skill that an answer such as `redact`, `pii-redact` or "Redact it, please" names, if it names just one. */
function answeredSkill(catalog: SkillCatalog, message: Message): SkillInfo | undefined {
  const { text, values } = answersIn(message);
  const words =
    (typeof values.skill === 'string' ? values.skill : text).toLowerCase().match(/[a-z][a-z0-9'’-]*/g) ?? [];
  if (words.length > 8 || words.some((word) => /^(no|not|never|don['’]?t)$/.test(word))) return undefined;
  const skills = new Set(words.flatMap((word) => catalog.byId(word) ?? catalog.byCommand(word) ?? []));
  return skills.size === 1 ? [...skills][0] : undefined;
}

function routeOf(id: string, message: Message, { caller, environment }: SkillRequest): Route {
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

/** Whether parts are little enough to be worked on in a worker's main thread. Each of a policy's patterns reads them once more. */
export function isShortText(parts: Part[], policy?: Policy): boolean {
  const lengthOf = (part: Part) =>
    part.kind === 'file' ? Infinity : (part.kind === 'text' ? part.text : JSON.stringify(part)).length;
  return (
    parts.reduce((sum, part) => sum + lengthOf(part), 0) * (1 + (policy?.patterns?.length ?? 0)) <= SHORT_TEXT_CHARS
  );
}

function whichSkill({ all }: SkillCatalog): Message {
  const prompt = 'Which skill should work on this message?';
  const options = all.map(({ id }) => id);
  return {
    messageId: randomUUID(),
    role: 'agent',
    parts: [{ kind: 'text', text: `${prompt} Answer with one of: ${options.join(', ')}.` }],
    questions: [{ id: 'skill', prompt, type: 'choice', options }],
  };
}

export function answersIn(message: Message): Answer {
  const values = Object.fromEntries(message.parts.flatMap((part) => Object.entries(answersOf(part) ?? {})));
  return { message, text: textOf(message), values };
}

function answersOf(part: Part): object | undefined {
  const answers = part.kind === 'data' ? (part.data as { answers?: unknown } | null)?.answers : undefined;
  return answers && typeof answers === 'object' ? answers : undefined;
}

const textOf = ({ parts }: Message): string =>
  parts.flatMap((part) => (part.kind === 'text' ? part.text : [])).join('\n');

const hasFiles = ({ parts }: Message): boolean => parts.some(({ kind }) => kind === 'file');

const needsRestore = (what: string) =>
  new BlotterError('forbidden', `${what} needs the "restore" scope. Ask an admin for a credential that has it.`);
