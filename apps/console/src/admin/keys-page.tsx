import { Tags } from '../ui/badges';
import { Field, textOf } from '../ui/form';
import { Time } from '../ui/format';
import { KEYS } from './credentials';
import { CredentialsPage } from './credentials-page';
import { ScopeChecks } from './scope-checks';

export const KeysPage = () => (
  <CredentialsPage
    kind={KEYS}
    title="API keys"
    about={
      <>
        Programs send a key in <code>X-API-Key</code>, or as a bearer token.
      </>
    }
    columns={{
      Scopes: ({ scopes }) => <Tags of={scopes} />,
      'Last used': ({ lastUsedAt }) => (lastUsedAt ? <Time of={lastUsedAt} /> : 'never'),
    }}
    fields={
      <>
        <Field label="Name">
          <input name="name" required maxLength={200} />
        </Field>
        <ScopeChecks />
      </>
    }
    bodyOf={(form) => ({ name: textOf(form, 'name'), scopes: form.getAll('scopes') })}
  />
);
