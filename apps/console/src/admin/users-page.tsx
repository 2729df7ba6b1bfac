import { useState } from 'react';
import { cache, request } from '../api/http';
import { Tags } from '../ui/badges';
import { Ask } from '../ui/dialog';
import { Field, textOf } from '../ui/form';
import { listQuery, USERS, type User } from './credentials';
import { CredentialsPage } from './credentials-page';
import { ScopeChecks } from './scope-checks';

function changeScopes({ id }: User, form: FormData) {
  const body = { scopes: form.getAll('scopes'), revision: Number(form.get('revision')) };
  return request(`${USERS.path}/${id}`, { method: 'PATCH', body }).finally(() =>
    cache.invalidateQueries(listQuery(USERS)),
  );
}

/** It keeps the user as they were when the dialog opened, though the list behind it is loaded again. */
function ScopeFields({ user }: { user: User }) {
  const [{ scopes, revision }] = useState(user);
  return (
    <>
      <input type="hidden" name="revision" value={revision} />
      <ScopeChecks held={scopes} />
    </>
  );
}

export const UsersPage = () => (
  <CredentialsPage
    kind={USERS}
    title="Users"
    about="People who sign in here. A reviewer needs the a2a and restore scopes."
    columns={{ Scopes: ({ scopes }) => <Tags of={scopes} /> }}
    fields={
      <>
        <Field label="Email" hint="Only a name to sign in with. Blotter sends no mail.">
          <input name="email" inputMode="email" required autoComplete="off" />
        </Field>
        <ScopeChecks />
      </>
    }
    bodyOf={(form) => ({ email: textOf(form, 'email'), scopes: form.getAll('scopes') })}
    moreActions={(user) => (
      <Ask label="Scopes" className="quiet" title={user.email} confirm="Save" act={(form) => changeScopes(user, form)}>
        <ScopeFields user={user} />
      </Ask>
    )}
  />
);
