import { Tags } from '../ui/badges';
import { Card, Facts, Page } from '../ui/page';
import { ApiAccess } from './api-access';
import { Consents } from './consents';
import { PasswordForm } from './password-form';
import { useScope, useSession } from './session';

export function AccountPage() {
  const { user, organization } = useSession();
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
          <PasswordForm />
        </Card>
      </div>
      <Consents />
      {useScope('admin') && <ApiAccess />}
    </Page>
  );
}
