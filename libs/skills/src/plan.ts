import { BlotterError, invalid } from '@blotter/errors';
import {
  alreadyAnswered,
  entryAt,
  isPaused,
  messageAt,
  piecesOf,
  type Entry,
  type LiveTask,
  type Piece,
  type Plan,
} from '@blotter/tasks';
import { answeredSkill, answersOf, isOnlyAnswers, repeats, whichSkill } from './answers';
import { BUILT_IN, commandFor, SkillCatalog } from './catalog';
import { commandOf, withoutCommand } from './command';
import { delegationPolicy, policyFor, policyOfQuestion, policySource, type SkillRequest } from './policy-for';
import { hasFiles, indexingCost, isShortText, needsRestore, routeOf } from './route';
import type { SkillInfo } from './skill';

const SECRETS_COMPARED = 20;

/** The pieces of a task that it takes to plan a message to it. */
export function piecesToPlan(task: LiveTask, principalId: string): Piece[] {
  const source = policySource(task, principalId);
  const [turn] = task.turns;
  const awaitsSkill = isPaused(task.state) && turn && !turn.route;
  const messages = [...(awaitsSkill ? [entryAt(task.content, turn.message)] : []), ...secretsOf(task, principalId)];
  return [...new Set([...(source.hasPolicy ? [source] : []), ...messages.flatMap((entry) => piecesOf(entry))])];
}

/** The caller's latest secret answers, unless a secret is asked for now. Another's is left out, or it could be guessed at. */
function secretsOf({ state, content }: LiveTask, principalId: string): Entry[] {
  if (isPaused(state) && content.status?.asksSecret) return [];
  return content.history.filter(({ hidden, owner }) => hidden && owner === principalId).slice(-SECRETS_COMPARED);
}

/** Works out which skill and policy a message gets, as a new task or as a message to `task`. */
export function planMessage(catalog: SkillCatalog, request: SkillRequest, task?: LiveTask): Plan {
  if (task?.answered) throw alreadyAnswered();
  // Taken as anything else, a password that is sent again would be shown in the history.
  for (const secret of task ? secretsOf(task, request.caller.principalId) : [])
    if (repeats(request.message, messageAt(task!.content, secret))) throw alreadyAnswered();
  const named = namedSkill(catalog, request);
  const isAnswer = task && isPaused(task.state);
  const plan = isAnswer ? planAnswer(catalog, request, task, named) : planTurn(catalog, request, task, named);
  const asked = isAnswer && task.turns[0]!.route ? task : undefined;
  const route = plan.route ?? plan.chosen ?? asked?.turns[0]!.route;
  const choice = route?.skill === BUILT_IN.delegate.id ? delegationPolicy(request) : policyFor(request);
  const { policy } = choice;
  // A chosen skill also works on an earlier message, whose length is not counted here.
  const isSlow = () =>
    (plan.chosen && policy?.patterns?.length) || !isShortText(request.message.parts, policy, indexingCost(choice));
  for (const routed of [plan.route, plan.chosen]) {
    // Matching and indexing can be slow, and must not hold up the thread that all short tasks share.
    if (routed?.queue === 'text' && isSlow()) routed.queue = 'long-text';
  }
  return Object.assign(plan, asked ? policyOfQuestion(request, choice) : choice);
}

function planTurn(
  catalog: SkillCatalog,
  request: SkillRequest,
  task: LiveTask | undefined,
  named: SkillInfo | undefined,
): Plan {
  const { message, environment } = request;
  // A new task that names its skill may well bring a record with such a key.
  if (task ? message.parts.some(answersOf) : !named && message.parts.every(isOnlyAnswers)) {
    throw new BlotterError(
      'unsupported-operation',
      'The message has an "answers" part, but no question is open. Answer a task that is input-required, by its taskId.',
    );
  }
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
  if (turn.route) return checkAnswer(request, task, commandedSkill(catalog, request));

  // The right skill or policy would show the message's raw values to whoever chose it.
  if (turn.sender !== caller.principalId && !caller.mayRestore)
    throw needsRestore("Choosing a skill for another's message");
  const skill = named ?? answeredSkill(catalog, message) ?? (hasFiles(message) ? BUILT_IN.redactFiles : undefined);
  if (!skill) return { question: whichSkill(catalog) };
  // The restored text would go to the first message's sender, whatever their scopes.
  if (skill.id === BUILT_IN.restore.id && turn.sender !== caller.principalId) {
    throw new BlotterError('forbidden', "Only a message's sender may choose pii-restore for it.");
  }
  const original = messageAt(task.content, entryAt(task.content, turn.message));
  const route = bringsWork(catalog, request) ? routeOf(skill.id, message, request) : undefined;
  return { chosen: routeOf(skill.id, original, request), route };
}

/** Refuses what cannot be the answer to a skill's question, which would otherwise be acknowledged and never worked on. */
function checkAnswer({ caller }: SkillRequest, task: LiveTask, commanded: SkillInfo | undefined): Plan {
  const { sender, route } = task.turns[0]!;
  const isReview = task.content.status?.reviewersOnly;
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
function bringsWork(catalog: SkillCatalog, request: SkillRequest): boolean {
  const { message, options } = request;
  const isCommand = commandedSkill(catalog, request) !== undefined;
  const textIsWork = isCommand || (options.skill !== undefined && !answeredSkill(catalog, message));
  return (isCommand ? withoutCommand(message) : message).parts.some((part) =>
    part.kind === 'text' ? textIsWork && part.text.trim() !== '' : part.kind === 'file' || !answersOf(part),
  );
}

function namedSkill(catalog: SkillCatalog, request: SkillRequest): SkillInfo | undefined {
  const { skill: id } = request.options;
  if (id === undefined) return commandedSkill(catalog, request);
  const skill = catalog.byId(id);
  if (skill) return skill;
  throw invalid(`metadata.blotter.skill names no skill. Use one of ${catalog.all.map(({ id }) => id).join(', ')}.`);
}

/** The skill whose command begins the text. Where metadata names the skill, another skill's command is only text. */
function commandedSkill(catalog: SkillCatalog, { message, options }: SkillRequest): SkillInfo | undefined {
  const command = commandOf(message);
  const named = options.skill === undefined ? undefined : catalog.byId(options.skill);
  return named && commandFor(named) !== command ? undefined : catalog.byCommand(command);
}
