import type { State } from '@blotter/tasks';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'calm';

export const STATE_TONES: Record<State, Tone> = {
  submitted: 'busy',
  working: 'busy',
  'input-required': 'warn',
  'auth-required': 'warn',
  completed: 'good',
  failed: 'bad',
  canceled: 'calm',
  rejected: 'calm',
};

export const Badge = ({ tone, children }: { tone: Tone; children: string }) => (
  <span className={`badge ${tone}`}>{children}</span>
);

export const StateBadge = ({ state, needsReview }: { state: State; needsReview?: boolean }) => (
  <Badge tone={STATE_TONES[state]}>{needsReview ? 'needs review' : state}</Badge>
);

export const Tags = ({ of }: { of: string[] }) => (
  <span className="row tight">
    {of.map((tag) => (
      <code key={tag} className="tag">
        {tag}
      </code>
    ))}
  </span>
);
