import { useMutation } from '@tanstack/react-query';
import { request } from '../api/http';
import { Tags } from '../ui/badges';
import { Field, Form } from '../ui/form';
import { Card, Facts, Page } from '../ui/page';
import { ErrorNote } from '../ui/states';
import { changeSession, useSession } from './session';

export function AccountPage() {
  const { user, organization } = useSession();
  const change = useMutation({
    mutationFn: (form: FormData) => request('/api/session/password', { body: Object.fromEntries(form) }),
    onSuccess: () => changeSession(null),
  });
  return (
    <Page title="Account">
      <div className="columns">
        <Card title="You">
          <Facts
            of={{
              Email: user.email,
              Scopes: <Tags of={user.scopes} />,
              'User id': <code>{user.id}</code>,
              Organization: organization.name,
              'Organization id': <code>{organization.id}</code>,
            }}
          />
        </Card>
        <Card title="Password">
          <Form className="stack" action={change}>
            <Field label="Current password">
              <input name="currentPassword" type="password" autoComplete="current-password" required />
            </Field>
            <Field label="New password" hint="12 characters or more. Changing it signs you out everywhere.">
              <input name="password" type="password" autoComplete="new-password" minLength={12} required />
            </Field>
            <ErrorNote error={change.error} />
            <div className="row">
              <button className="primary" aria-busy={change.isPending}>
                Change password
              </button>
            </div>
          </Form>
        </Card>
      </div>
    </Page>
  );
}
