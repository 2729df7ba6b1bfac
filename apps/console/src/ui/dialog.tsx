import { useMutation } from '@tanstack/react-query';
import { useId, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { Form } from './form';
import { ErrorNote } from './states';

/** The browser's own modal, which keeps the focus inside, closes on Escape and gives the focus back. */
export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const [ref, id] = [useRef<HTMLDialogElement>(null), useId()];
  useLayoutEffect(() => {
    const dialog = ref.current!;
    dialog.showModal();
    return () => dialog.close();
  }, [ref]);
  return (
    // `close` comes a moment after Escape, and would undo a key that has opened the dialog again.
    <dialog
      ref={ref}
      aria-labelledby={id}
      onCancel={onClose}
      onClose={({ currentTarget }) => currentTarget.open || onClose()}
    >
      <div className="stack">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

interface AskProps {
  /** The button that opens the dialog. */
  label: string;
  className?: string;
  title: string;
  /** The button that goes ahead. */
  confirm: string;
  danger?: boolean;
  act: (form: FormData) => Promise<unknown>;
  onToggle?: (open: boolean) => void;
  children: ReactNode;
}

/** A button that asks before it acts: for fields, or only whether to go ahead. */
export function Ask({ label, className, title, confirm, danger, act, onToggle, children }: AskProps) {
  const [open, setOpen] = useState(false);
  const toggle = (opens: boolean) => {
    setOpen(opens);
    onToggle?.(opens);
  };
  const action = useMutation({ mutationFn: act, onSuccess: () => toggle(false) });
  const close = () => {
    toggle(false);
    action.reset();
  };
  return (
    <>
      <button type="button" className={className} onClick={() => toggle(true)}>
        {label}
      </button>
      {open && (
        <Dialog title={title} onClose={close}>
          <Form className="stack" action={action}>
            {children}
            <ErrorNote error={action.error} />
            <div className="row end">
              <button type="button" onClick={close}>
                Go back
              </button>
              <button className={danger ? 'danger' : 'primary'} aria-busy={action.isPending}>
                {confirm}
              </button>
            </div>
          </Form>
        </Dialog>
      )}
    </>
  );
}
