import { useEffect, useRef, useState } from 'react';
import type { Replayed, TaskEvent, Trail } from '../api/types';
import { useScope } from '../session/session';
import { Badge, StateBadge } from '../ui/badges';
import { Check } from '../ui/form';
import { duration, fullTime } from '../ui/format';
import { Card, Facts } from '../ui/page';
import { Loaded } from '../ui/states';
import { useDebounced } from '../ui/use-debounced';
import { useReplay } from './audit';
import { Artifacts, History } from './conversation';
import { Counts } from './findings';
import { useActorNames } from './use-actor-names';
import { describeStep } from './waiting';

interface Props {
  id: string;
  trail: Trail;
  erased: boolean;
}

export function Replay(props: Props) {
  const { events, chain } = props.trail;
  if (events.length > 0) return <Events {...props} />;
  return (
    <Card title="Timeline" actions={<ChainBadge {...chain} />}>
      <p className="note bad">{chain.fault}</p>
    </Card>
  );
}

/** The timeline, and the task as it stood after the chosen event. Until one is chosen, it follows the latest. */
function Events({ id, trail: { events, chain }, erased }: Props) {
  const [chosen, choose] = useState<number>();
  const [withContent, setWithContent] = useState(false);
  const mayShowContent = useScope('restore') && !erased;
  const index = chosen ?? events.length - 1;
  const event = events[index]!;
  const facts = useReplay(id, useDebounced(event.version, 40), false);
  return (
    <div className="columns">
      <Card title="Timeline" actions={<ChainBadge {...chain} />}>
        {chain.fault && <p className="note bad">{chain.fault}</p>}
        <Timeline events={events} index={index} choose={choose} />
      </Card>
      <Card title="Replay" actions={<small>{`Event ${index + 1} of ${events.length}`}</small>}>
        <input
          type="range"
          aria-label="Event to replay"
          aria-valuetext={`${index + 1}: ${event.type}`}
          min={0}
          max={events.length - 1}
          value={index}
          onChange={({ target }) => choose(target.valueAsNumber)}
        />
        <Loaded query={facts}>{(task) => <Moment task={task} events={events} />}</Loaded>
        {mayShowContent && (
          <Check
            label="Show the content as it stood"
            hint="Each look is recorded in the timeline."
            checked={withContent}
            onChange={({ target }) => {
              // A look adds an event, so following the latest would never end.
              choose(index);
              setWithContent(target.checked);
            }}
          />
        )}
        {mayShowContent && withContent && <PastContent id={id} version={event.version} />}
      </Card>
    </div>
  );
}

function ChainBadge({ valid, checkpointed }: Trail['chain']) {
  if (!valid) return <Badge tone="bad">Chain broken</Badge>;
  return (
    <>
      <small>
        {checkpointed ? 'Signed in a checkpoint, which “blotter audit verify” checks' : 'Not yet in a checkpoint'}
      </small>
      <Badge tone="good">Chain intact</Badge>
    </>
  );
}

function Timeline({ events, index, choose }: { events: TaskEvent[]; index: number; choose: (index: number) => void }) {
  const nameOf = useActorNames();
  const list = useRef<HTMLOListElement>(null);
  const start = Date.parse(events[0]!.at);
  useEffect(() => {
    // Unlike scrollIntoView, this leaves the page where it is.
    const item = list.current!.children[index] as HTMLElement;
    list.current!.scrollTop = item.offsetTop - list.current!.clientHeight / 2;
  }, [index]);
  return (
    <ol className="timeline" ref={list}>
      {events.map(({ version, type, at, actor, data }, each) => (
        <li key={version} className={each > index ? 'later' : undefined}>
          {/* The slider is the keyboard's way through them. */}
          <button tabIndex={-1} aria-current={each === index} onClick={() => choose(each)}>
            <code>{type}</code>
            <small className="clipped">
              {typeof data.file === 'string' && `the ${data.file}, by `}
              {nameOf(actor)}
            </small>
            <small title={fullTime(at)}>+{duration(Math.max(0, Date.parse(at) - start))}</small>
          </button>
        </li>
      ))}
    </ol>
  );
}

function Moment({ task: { version, status, audit }, events }: { task: Replayed; events: TaskEvent[] }) {
  const event = events.find((each) => each.version === version)!;
  const json = (value: object = {}) => Object.keys(value ?? {}).length > 0 && <code>{JSON.stringify(value)}</code>;
  const { origin, ...details } = event.data;
  return (
    <Facts
      of={{
        Event: <code>{event.type}</code>,
        At: fullTime(event.at),
        By: useActorNames()(event.actor),
        State: <StateBadge state={status.state} />,
        Skill: audit.skill,
        Next: audit.steps.map(describeStep).join(' '),
        Results: audit.artifactCount,
        Found: Object.keys(audit.counts ?? {}).length > 0 && <Counts of={audit.counts!} />,
        Policy: json(audit.policy),
        Detector: audit.detector,
        'Lost attempts': audit.lostAttempts || undefined,
        Details: json(details),
        Hash: <code>{event.hash}</code>,
      }}
    />
  );
}

const PastContent = ({ id, version }: { id: string; version: number }) => (
  <Loaded query={useReplay(id, useDebounced(version, 400), true)}>
    {(task) => (
      <>
        <History task={task} />
        <Artifacts task={task} />
      </>
    )}
  </Loaded>
);
