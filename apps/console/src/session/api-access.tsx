import { cache, request, SESSION } from '../api/http';
import { Ask } from '../ui/dialog';
import { Card } from '../ui/page';
import { useSession } from './session';

async function setEnabled(apiEnabled: boolean) {
  await request('/api/organization', { method: 'PATCH', body: { apiEnabled } });
  await cache.invalidateQueries({ queryKey: SESSION });
}

export function ApiAccess() {
  const { apiEnabled } = useSession().organization;
  const change = apiEnabled ? 'off' : 'on';
  return (
    <Card title="API access">
      <p>{apiEnabled ? 'On. API keys and OAuth tokens are let in.' : 'Off. Only users who sign in here get in.'}</p>
      <div className="row">
        <Ask
          key={change}
          label={`Switch ${change}`}
          title={`Switch API access ${change}?`}
          confirm={`Switch it ${change}`}
          danger={apiEnabled}
          act={() => setEnabled(!apiEnabled)}
        >
          <p>
            {apiEnabled
              ? 'Every key and token of the organization is refused, and its webhooks and delegations stop.'
              : 'Keys and tokens that are not revoked work again.'}
          </p>
        </Ask>
      </div>
    </Card>
  );
}
