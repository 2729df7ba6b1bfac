import { STATES } from '@blotter/tasks';
import { useState } from 'react';
import { Link } from 'react-router';
import { useStatistics } from '../api/queries';
import type { QueueLoad, Statistics } from '../api/types';
import { Badge, STATE_TONES } from '../ui/badges';
import { Select } from '../ui/form';
import { count, duration } from '../ui/format';
import { Card, Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { Bars, Columns, ENDINGS, Legend, type Bar } from './charts';

const PERIODS = Object.entries({ 5: 'Last 5 minutes', 60: 'Last hour', 1440: 'Last 24 hours' });

export function ActivityPage() {
  const [minutes, setMinutes] = useState('60');
  return (
    <Page
      title="Activity"
      about="Throughput, queues and workers, refreshed every few seconds."
      actions={<Select aria-label="Period" value={minutes} options={PERIODS} onChange={setMinutes} />}
    >
      <Loaded query={useStatistics(Number(minutes))}>
        {(statistics) => (
          <>
            <Throughput {...statistics} />
            <div className="columns">
              <States {...statistics} />
              <Card title="Your organization's queues" actions={<LoadLegend />}>
                <Bars of={statistics.queues.map((queue) => loadBar(queue))} />
              </Card>
            </div>
            <Fleet {...statistics} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Throughput({ throughput, intervalSeconds }: Statistics) {
  const totals = ENDINGS.map(({ key, label, tone }) => ({
    tone,
    label: `${throughput.reduce((sum, interval) => sum + interval[key], 0).toLocaleString()} ${label}`,
  }));
  const timeOf = (at: string) =>
    new Date(at).toLocaleTimeString(undefined, { timeStyle: intervalSeconds < 60 ? 'medium' : 'short' });
  return (
    <Card title={`Tasks ended in each ${duration(intervalSeconds * 1000)}`} actions={<Legend of={totals} />}>
      <Columns intervals={throughput} timeOf={timeOf} />
      {throughput.length < 60 && <small>Earlier intervals are left out: there are too many tasks to count.</small>}
    </Card>
  );
}

const States = ({ states }: Statistics) => (
  <Card title="Tasks by state">
    <Bars
      of={STATES.map((state) => ({
        name: state,
        label: <Link to={`/tasks?state=${state}`}>{state}</Link>,
        values: [[STATE_TONES[state], states[state]]],
        caption: states[state].toLocaleString(),
      }))}
    />
  </Card>
);

const LoadLegend = () => (
  <Legend
    of={[
      { label: 'active', tone: 'busy' },
      { label: 'waiting', tone: 'warn' },
    ]}
  />
);

function loadBar({ name, waiting, active }: QueueLoad, ageSeconds = 0): Bar {
  const age = ageSeconds >= 1 ? ` for ${duration(ageSeconds * 1000)}` : '';
  return {
    name,
    values: [
      ['busy', active],
      ['warn', waiting],
    ],
    caption: `${active.toLocaleString()} active, ${waiting.toLocaleString()} waiting${age}`,
  };
}

function Fleet({ fleet }: Statistics) {
  if (fleet === undefined)
    return <p className="soft">Workers serve all organizations. The operator's admins see them.</p>;
  if (fleet === null)
    return <p className="note bad">Redis is out of reach. Tasks are still accepted, and go on once it is back.</p>;
  const workerBar = ({ name, workers }: (typeof fleet)[number]): Bar => ({
    name,
    values: [['busy', workers ?? 0]],
    caption: workers === null ? 'unknown' : workers > 0 ? count(workers, 'worker') : <Badge tone="bad">none</Badge>,
  });
  return (
    <div className="columns">
      <Card title="Workers on each queue">
        <Bars of={fleet.map(workerBar)} />
      </Card>
      <Card title="Jobs of all organizations" actions={<LoadLegend />}>
        <Bars of={fleet.map((queue) => loadBar(queue, queue.ageSeconds))} />
      </Card>
    </div>
  );
}
