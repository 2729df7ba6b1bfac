import { useQuery } from '@tanstack/react-query';
import { request } from '../api/http';
import { Ask } from '../ui/dialog';
import { Time } from '../ui/format';
import { Card, Table } from '../ui/page';
import { Loaded } from '../ui/states';

interface Consent {
  id: string;
  email: string;
  clientName: string;
  expiresAt: string;
}

const PATH = '/api/consents';

export function Consents() {
  const query = useQuery({ queryKey: [PATH], queryFn: () => request<{ consents: Consent[] }>(PATH) });
  const row = ({ id, email, clientName, expiresAt }: Consent) => (
    <tr key={id}>
      <td className="wraps">{clientName}</td>
      <td className="wraps">{email}</td>
      <td>
        <Time of={expiresAt} />
      </td>
      <td className="actions">
        <Ask
          label="Withdraw"
          className="quiet"
          title={`Withdraw the consent for ${clientName}?`}
          confirm="Withdraw the consent"
          danger
          act={() => request(`${PATH}/${id}`, { method: 'DELETE' }).then(() => query.refetch())}
        >
          <p>The token that it gave stops working at once. The application can ask again.</p>
        </Ask>
      </td>
    </tr>
  );
  return (
    <Card title="Applications with access">
      <Loaded query={query}>
        {({ consents }) =>
          consents.length > 0 ? (
            <Table columns={['Application', 'Acts for', 'Ends', '']}>{consents.map(row)}</Table>
          ) : (
            <p className="soft">None. An application is listed here for the hour that a consent lasts.</p>
          )
        }
      </Loaded>
    </Card>
  );
}
