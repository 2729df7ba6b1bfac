import { ACTIONS, ENTITY_TYPES, type Action, type Policy, type PolicyPattern } from '@blotter/policy';
import { useRef } from 'react';
import { TypeTag } from '../task/findings';
import { asOptions, Field, linesOf, Select } from '../ui/form';

const ACTION_LABELS: Record<Action, string> = {
  token: 'Token, which can be restored',
  label: 'Label, such as [PERSON]',
  mask: 'Mask',
  synthesize: 'Realistic stand-in',
  remove: 'Remove',
  keep: 'Keep',
};
const ACTION_OPTIONS = ACTIONS.map((action) => [action, ACTION_LABELS[action]] as const);

interface Props {
  policy: Policy;
  onChange: (policy: Policy) => void;
}

const isEmpty = (value: unknown) =>
  value === undefined || value === '' || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);

/** `inherits` names what applies where the policy says nothing, if that is not the built-in default. */
export function PolicyEditor({ policy, onChange, inherits }: Props & { inherits?: string }) {
  const set = (change: Policy) =>
    onChange(Object.fromEntries(Object.entries({ ...policy, ...change }).filter(([, value]) => !isEmpty(value))));
  const unset = (fallback: string) => ['', inherits ?? `Default: ${fallback}`] as const;
  const terms = (key: 'always' | 'never') => (
    <textarea
      rows={2}
      placeholder="One term a line"
      defaultValue={policy[key]?.join('\n')}
      onChange={({ target }) => set({ [key]: linesOf(target.value) })}
    />
  );
  return (
    <div className="stack">
      <div className="fields">
        <Field label="Replace findings with">
          <Select
            value={policy.action ?? ''}
            options={[unset('token'), ...ACTION_OPTIONS]}
            onChange={(action) => set({ action: action as Action })}
          />
        </Field>
        <Field label="Review">
          <Select
            value={String(policy.review ?? '')}
            options={[unset('no review'), ['true', 'A person approves first'], ['false', 'No review']]}
            onChange={(review) => set({ review: review ? review === 'true' : undefined })}
          />
        </Field>
      </div>
      <TypeRules policy={policy} onChange={set} />
      <details open={!inherits}>
        <summary>Terms, patterns and threshold</summary>
        <div className="stack">
          <div className="fields">
            <Field label="Always redact">{terms('always')}</Field>
            <Field label="Never redact">{terms('never')}</Field>
            <Field label="Threshold" hint="The least score that counts, from 0 to 1.">
              <input
                type="number"
                min={0}
                max={1}
                step="any"
                placeholder={inherits ?? 'Default'}
                defaultValue={policy.threshold}
                onChange={({ target }) => set({ threshold: target.value ? target.valueAsNumber : undefined })}
              />
            </Field>
            <Field label="One value gets one token">
              <Select
                value={policy.consistency ?? ''}
                options={[unset('in a context'), ['context', 'In a context'], ['environment', 'In the environment']]}
                onChange={(consistency) => set({ consistency: consistency as Policy['consistency'] })}
              />
            </Field>
          </div>
          <Patterns policy={policy} onChange={set} />
        </div>
      </details>
    </div>
  );
}

function TypeRules({ policy: { entities = {}, patterns = [] }, onChange }: Props) {
  const types = new Set([...patterns.flatMap(({ type }) => type || []), ...ENTITY_TYPES]);
  const set = (type: string, action: Action) => onChange({ entities: { ...entities, [type]: action } });
  const remove = (type: string) =>
    onChange({ entities: Object.fromEntries(Object.entries(entities).filter(([each]) => each !== type)) });
  return (
    <>
      {Object.entries(entities).map(([type, action]) => (
        <div key={type} className="rule">
          <TypeTag type={type} />
          <Select
            aria-label={`Action for ${type}`}
            value={action}
            options={ACTION_OPTIONS}
            onChange={(chosen) => set(type, chosen as Action)}
          />
          <RemoveButton what={`the rule for ${type}`} onClick={() => remove(type)} />
        </div>
      ))}
      <NewRule types={[...types].filter((type) => !(type in entities))} add={(type) => set(type, 'label')} />
    </>
  );
}

/** It has a button of its own, since the arrow keys change a closed select at each press. */
function NewRule({ types, add }: { types: string[]; add: (type: string) => void }) {
  const select = useRef<HTMLSelectElement>(null);
  return (
    <div className="joined">
      <Select ref={select} aria-label="Type to treat differently" options={asOptions(types)} />
      <button type="button" onClick={() => add(select.current!.value)}>
        Add a rule
      </button>
    </div>
  );
}

function Patterns({ policy: { patterns = [] }, onChange }: Props) {
  const input = (index: number, key: keyof PolicyPattern, label: string, placeholder: string) => (
    <input
      className="mono"
      aria-label={`${label} of pattern ${index + 1}`}
      placeholder={placeholder}
      required
      value={patterns[index]![key]}
      onChange={({ target }) =>
        onChange({ patterns: patterns.with(index, { ...patterns[index]!, [key]: target.value }) })
      }
    />
  );
  return (
    <>
      {patterns.map((_, index) => (
        <div key={index} className="rule">
          {input(index, 'type', 'Type', 'EMPLOYEE_ID')}
          {input(index, 'regex', 'Regular expression', 'EMP-\\d{6}')}
          <RemoveButton
            what={`pattern ${index + 1}`}
            onClick={() => onChange({ patterns: patterns.toSpliced(index, 1) })}
          />
        </div>
      ))}
      <div className="row">
        <button type="button" onClick={() => onChange({ patterns: [...patterns, { type: '', regex: '' }] })}>
          Add a pattern
        </button>
      </div>
    </>
  );
}

const RemoveButton = ({ what, onClick }: { what: string; onClick: () => void }) => (
  <button type="button" className="quiet" aria-label={`Remove ${what}`} onClick={onClick}>
    Remove
  </button>
);
