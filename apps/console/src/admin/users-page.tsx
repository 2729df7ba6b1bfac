import { cache, request } from '../api/http';
import { Tags } from '../ui/badges';
import { Ask } from '../ui/dialog';
import { Field, textOf } from '../ui/form';
import { listQuery, USERS, type User } from './credentials';
import { CredentialsPage } from './credentials-page';
import { ScopeChecks } from './scope-checks';

async function changeScopes({ id }: User, form: FormData) {
  await request(`${USERS.path}/${id}`, { method: 'PATCH', body: { scopes: form.getAll('scopes') } });
  await cache.invalidateQueries(listQuery(USERS));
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
        <ScopeChecks held={user.scopes} />
      </Ask>
    )}
  />
);
