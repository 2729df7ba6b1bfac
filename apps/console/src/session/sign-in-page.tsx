import { useMutation } from '@tanstack/react-query';
import { useLocation } from 'react-router';
import { request } from '../api/http';
import type { Session } from '../api/types';
import { Field, Form, textOf } from '../ui/form';
import { Brand } from '../ui/page';
import { ErrorNote } from '../ui/states';
import { changeSession } from './session';

export function SignInPage() {
  const { notice } = (useLocation().state ?? {}) as { notice?: string };
  const signIn = useMutation({
    mutationFn(form: FormData) {
      const organizationId = textOf(form, 'organizationId') || undefined;
      const body = { email: textOf(form, 'email'), password: form.get('password'), organizationId };
      return request<Session>('/api/session', { body });
    },
    onSuccess: changeSession,
  });
  return (
    <main className="centered">
      <title>Sign in · Blotter</title>
      <Form className="card stack" action={signIn}>
        <Brand />
        <h1>Sign in</h1>
        {notice && (
          <p className="note calm" role="status">
            {notice}
          </p>
        )}
        <Field label="Email">
          <input name="email" inputMode="email" autoComplete="username" autoCapitalize="none" required autoFocus />
        </Field>
        <Field label="Password">
          <input name="password" type="password" autoComplete="current-password" required />
        </Field>
        <ErrorNote error={signIn.error} />
        <button className="primary" aria-busy={signIn.isPending}>
          Sign in
        </button>
        <details>
          <summary>Trouble signing in?</summary>
          <div className="stack">
            <p className="soft">
              The first start printed the password of <code>admin@localhost</code>. On the server,{' '}
              <code>blotter user list</code> shows the users, and <code>blotter user password ID</code> makes a new
              password.
            </p>
            <Field label="Organization id" hint="Only needed where several organizations know you.">
              <input name="organizationId" />
            </Field>
          </div>
        </details>
      </Form>
    </main>
  );
}
