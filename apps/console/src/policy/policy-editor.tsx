import {
  ACTIONS,
  ENTITY_TYPES,
  fieldRuleOf,
  PRESETS,
  type Action,
  type FieldRule,
  type Policy,
  type PolicyPattern,
  type Preset,
} from '@blotter/policy';
import { useRef } from 'react';
import { TypeTag } from '../task/findings';
import { asOptions, Field, linesOf, Select } from '../ui/form';

const ACTION_LABELS: Record<Action, string> = {
  token: 'Token, which can be restored',
  label: 'Label, such as [PERSON]',
  mask: 'Mask',
  synthesize: 'Realistic stand-in',
  generalize: 'Year, ZIP area or 90+',
  remove: 'Remove',
  keep: 'Keep',
};
const ACTION_OPTIONS = ACTIONS.map((action) => [action, ACTION_LABELS[action]] as const);

const PRESET_LABELS: Record<Preset, string> = {
  all: 'Every type',
  personal: 'Personal: keeps firms, places, dates',
  hipaa: 'HIPAA Safe Harbor',
};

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
  const terms = (key: 'always' | 'never' | 'keepPeople', placeholder = 'One term a line') => (
    <textarea
      rows={2}
      placeholder={placeholder}
      defaultValue={policy[key]?.join('\n')}
      onChange={({ target }) => set({ [key]: linesOf(target.value) })}
    />
  );
  return (
    <div className="stack">
      <div className="fields">
        <Field label="Preset">
          <Select
            value={policy.preset ?? ''}
            options={[unset('every type'), ...PRESETS.map((preset) => [preset, PRESET_LABELS[preset]] as const)]}
            onChange={(preset) => set({ preset: preset as Preset })}
          />
        </Field>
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
      <details open={!inherits}>
        <summary>Fields, people and pictures</summary>
        <div className="stack">
          <FieldRules policy={policy} onChange={set} />
          <div className="fields">
            <Field label="Subject" hint="Says whose record a row is. Each gets its own date shift.">
              <input
                placeholder={inherits ?? 'patient_id'}
                defaultValue={policy.subject}
                onChange={({ target }) => set({ subject: target.value.trim() })}
              />
            </Field>
            <Field label="People to keep">{terms('keepPeople', 'One full name a line')}</Field>
            <Field label="Pictures">
              <Select
                value={policy.pictures ?? ''}
                options={[unset('redact'), ['redact', 'Redact'], ['remove', 'Remove']]}
                onChange={(pictures) => set({ pictures: pictures as Policy['pictures'] })}
              />
            </Field>
            <Field label="PDF pages">
              <Select
                value={String(policy.rasterize ?? '')}
                options={[unset('stay text'), ['true', 'Become images'], ['false', 'Stay text']]}
                onChange={(chosen) => set({ rasterize: chosen ? chosen === 'true' : undefined })}
              />
            </Field>
            <Field label="Text in an unreadable script">
              <Select
                value={policy.unreadable ?? ''}
                options={[unset('refuse'), ['refuse', 'Refuse'], ['allow', 'Allow']]}
                onChange={(chosen) => set({ unreadable: chosen as Policy['unreadable'] })}
              />
            </Field>
          </div>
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

function FieldRules({ policy: { fields = {}, patterns = [] }, onChange }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const types = asOptions([...new Set([...patterns.flatMap(({ type }) => type || []), ...ENTITY_TYPES])]);
  const set = (name: string, { type, action }: FieldRule) =>
    onChange({ fields: { ...fields, [name]: type ? { type, ...(action && { action }) } : (action ?? 'token') } });
  const remove = (name: string) =>
    onChange({ fields: Object.fromEntries(Object.entries(fields).filter(([each]) => each !== name)) });
  const add = () => {
    const name = input.current!.value.trim();
    if (name && !Object.hasOwn(fields, name)) set(name, {});
    input.current!.value = '';
  };
  return (
    <>
      {Object.entries(fields).map(([name, written]) => {
        const rule = fieldRuleOf(written);
        return (
          <div key={name} className="rule field-rule">
            <code>{name}</code>
            <Select
              aria-label={`Type of ${name}`}
              value={rule.type ?? ''}
              options={[['', 'Type as detected'], ...types]}
              onChange={(type) => set(name, { ...rule, type })}
            />
            <Select
              aria-label={`Action for ${name}`}
              value={rule.action ?? ''}
              options={[...(rule.type ? [['', 'As for its type'] as const] : []), ...ACTION_OPTIONS]}
              onChange={(action) => set(name, { ...rule, action: action ? (action as Action) : undefined })}
            />
            <RemoveButton what={`the rule for ${name}`} onClick={() => remove(name)} />
          </div>
        );
      })}
      <div className="joined">
        <input
          ref={input}
          aria-label="Field to treat differently"
          placeholder="Heading, key, element or /json/*/pointer"
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            // Enter would send the form without the rule.
            event.preventDefault();
            add();
          }}
        />
        <button type="button" onClick={add}>
          Add a field
        </button>
      </div>
    </>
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
