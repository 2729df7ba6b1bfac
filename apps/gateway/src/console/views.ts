// What search and statistics give out.
import { Field, kinds } from '@blotter/identity';
import { QUEUES, STATES, type Queue, type State } from '@blotter/tasks';

const { FLAG, ID, many, OBJECT, TEXT, TIME } = kinds;
const COUNT = { schema: { type: 'integer' } };
const SECONDS = { schema: { type: 'number' } };
const STATE = { schema: { type: 'string', enum: STATES } };
const QUEUE = { schema: { type: 'string', enum: QUEUES } };
const optional = true;
const nullable = true;

export class TaskSummary {
  @Field(ID) id!: string;
  @Field(TEXT) contextId!: string;
  @Field(ID) workspaceId!: string;
  @Field(ID) environmentId!: string;
  @Field(TEXT, { about: 'The principal that sent it.' }) sender!: string;
  @Field(STATE) state!: State;
  @Field(FLAG) needsReview!: boolean;
  @Field(TEXT, { optional }) skill?: string;
  @Field(TEXT, { optional, about: "Only for the task's sender." }) title?: string;
  @Field(TEXT, { optional, about: 'The start of the status message.' }) note?: string;
  @Field(TIME) createdAt!: string;
  @Field(TIME, { about: 'The latest change of state.' }) changedAt!: string;
  @Field(TIME, { optional }) expiresAt?: string;
}

export class TaskSummaries {
  @Field(many(TaskSummary)) tasks!: TaskSummary[];
  @Field(TEXT, { optional, about: 'Missing on the last page.' }) nextCursor?: string;
}

export class Interval {
  @Field(TIME, { about: 'Its start.' }) at!: Date;
  @Field(COUNT) completed!: number;
  @Field(COUNT) failed!: number;
  @Field(COUNT, { about: 'Canceled or rejected.' }) stopped!: number;
}

export class QueueLoad {
  @Field(QUEUE) name!: Queue;
  @Field(COUNT) waiting!: number;
  @Field(COUNT) active!: number;
}

export class FleetQueue extends QueueLoad {
  @Field(SECONDS, { about: 'How long the next job has waited.' }) ageSeconds!: number;
  @Field(COUNT, { nullable, about: 'Null where Redis does not list its clients.' }) workers!: number | null;
}

export class StatisticsView {
  @Field(OBJECT, { about: 'How many tasks are in each state.' }) states!: Record<State, number>;
  @Field(many(QueueLoad), { about: "The organization's steps." }) queues!: QueueLoad[];
  @Field(COUNT) intervalSeconds!: number;
  @Field(many(Interval), { about: 'The tasks that ended in each interval, oldest first.' }) throughput!: Interval[];
  @Field(many(FleetQueue), {
    optional,
    nullable,
    about: "The jobs of all organizations. Only for the operator's admins, and null while Redis is out of reach.",
  })
  fleet?: FleetQueue[] | null;
}
