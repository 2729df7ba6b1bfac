import { cloneElement, useId, type ComponentProps, type ReactElement, type ReactNode } from 'react';

export const textOf = (form: FormData, name: string) => ((form.get(name) as string | null) ?? '').trim();

export const linesOf = (text: string) => text.split('\n').flatMap((line) => line.trim() || []);

export interface Action {
  isPending: boolean;
  mutate: (form: FormData) => void;
}

/** Submits once at a time. Its button is never disabled, since that would drop the keyboard's focus. */
export function Form({ action, ...props }: Omit<ComponentProps<'form'>, 'action'> & { action: Action }) {
  return (
    <form
      {...props}
      // The browser cannot point at a field that is folded away.
      onInvalidCapture={({ target }) => (target as Element).closest('details')?.setAttribute('open', '')}
      onSubmit={(event) => {
        event.preventDefault();
        if (!action.isPending) action.mutate(new FormData(event.currentTarget, event.nativeEvent.submitter));
      }}
    />
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  children: ReactElement<{ id?: string; 'aria-describedby'?: string }>;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export const Check = ({ label, hint, ...input }: { label: string; hint?: string } & ComponentProps<'input'>) => (
  <label className="check">
    <input type="checkbox" {...input} />
    <span>
      {label} {hint && <small>{hint}</small>}
    </span>
  </label>
);

interface SelectProps extends Omit<ComponentProps<'select'>, 'onChange'> {
  /** Each value with its label. */
  options: (readonly [string, string])[];
  onChange?: (value: string) => void;
}

export const Select = ({ options, onChange, ...select }: SelectProps) => (
  <select {...select} onChange={({ target }) => onChange?.(target.value)}>
    {options.map(([value, label]) => (
      <option key={value} value={value}>
        {label}
      </option>
    ))}
  </select>
);

export const asOptions = (values: readonly string[]) => values.map((value) => [value, value] as const);
