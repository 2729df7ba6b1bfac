import { BlotterError, invalid } from '@blotter/errors';
import { isPaused, type LiveTask, type Plan } from '@blotter/tasks';
import { answeredSkill, answersOf, whichSkill } from './answers';
import { BUILT_IN, commandFor, SkillCatalog } from './catalog';
import { commandOf, withoutCommand } from './command';
import { delegationPolicy, policyFor, policyOfQuestion, type SkillRequest } from './policy-for';
import { hasFiles, isShortText, needsRestore, routeOf } from './route';
import type { SkillInfo } from './skill';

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
