import { Tags } from '../ui/badges';
import { Check, Field, linesOf, textOf } from '../ui/form';
import { CLIENTS } from './credentials';
import { CredentialsPage } from './credentials-page';

export const ClientsPage = () => (
  <CredentialsPage
    kind={CLIENTS}
    title="OAuth clients"
    about="Applications that get a token for an hour, for a user who consents or for themselves."
    columns={{
      'Client id and redirect URIs': ({ clientId, allowedRedirectUris }) => (
        <>
          <code>{clientId}</code>
          {allowedRedirectUris.map((uri) => (
            <small key={uri} className="below">
              {uri}
            </small>
          ))}
        </>
      ),
      Grants: ({ grants }) => <Tags of={grants} />,
    }}
    fields={
      <>
        <Field label="Name" hint="Users see it when they are asked for consent.">
          <input name="name" required maxLength={200} />
        </Field>
        <fieldset className="stack tight">
          <legend>Grants</legend>
          <Check
            name="grants"
            value="authorization_code"
            label="Authorization code"
            hint="Acts for a user."
            defaultChecked
          />
          <Check name="grants" value="client_credentials" label="Client credentials" hint="Acts for itself." />
        </fieldset>
        <Field label="Redirect URIs" hint="For the authorization code, one a line. HTTPS, unless on localhost.">
          <textarea name="uris" rows={2} />
        </Field>
      </>
    }
    bodyOf={(form) => ({
      name: textOf(form, 'name'),
      grants: form.getAll('grants'),
      allowedRedirectUris: linesOf(textOf(form, 'uris')),
    })}
  />
);
