import { useMutation } from '@tanstack/react-query';
import { useNavigate } from 'react-router';
import { request } from '../api/http';
import { Field, Form } from '../ui/form';
import { ErrorNote } from '../ui/states';
import { changeSession } from './session';

async function changePassword(form: FormData) {
  const { repeated, ...body } = Object.fromEntries(form);
  if (repeated !== body.password) throw new Error('The two new passwords differ. Type them again.');
  await request('/api/session/password', { body });
}

export function PasswordForm() {
  const navigate = useNavigate();
  const change = useMutation({
    mutationFn: changePassword,
    async onSuccess() {
      await navigate('.', { replace: true, state: { notice: 'Your password was changed. Sign in with the new one.' } });
      changeSession(null);
    },
  });
  return (
    <Form className="stack" action={change}>
      <Field label="Current password">
        <input name="currentPassword" type="password" autoComplete="current-password" required />
      </Field>
      <Field label="New password" hint="12 characters or more. Changing it signs you out everywhere.">
        <input name="password" type="password" autoComplete="new-password" minLength={12} required />
      </Field>
      <Field label="Repeat it">
        <input name="repeated" type="password" autoComplete="new-password" required />
      </Field>
      <ErrorNote error={change.error} />
      <div className="row">
        <button className="primary" aria-busy={change.isPending}>
          Change password
        </button>
      </div>
    </Form>
  );
}
