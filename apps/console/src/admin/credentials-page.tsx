import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { request } from '../api/http';
import { useSession } from '../session/session';
import { Badge } from '../ui/badges';
import { CopyButton } from '../ui/copy';
import { Ask, Dialog } from '../ui/dialog';
import { Time } from '../ui/format';
import { Page, Table } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { listQuery, type Kind, type Revocable } from './credentials';

type Issued = Record<string, string>;

interface Props<Item> {
  kind: Kind<Item>;
  title: string;
  about: ReactNode;
  columns: Record<string, (item: Item) => ReactNode>;
  /** The fields of a new one, and the request that they make. */
  fields: ReactNode;
  bodyOf: (form: FormData) => object;
  moreActions?: (item: Item) => ReactNode;
}

export function CredentialsPage<Item extends Revocable>(props: Props<Item>) {
  const { kind, title, about, columns, fields, bodyOf, moreActions } = props;
  const { noun, path, idOf, nameOf, renewal } = kind;
  const query = useQuery(listQuery(kind));
  const { user } = useSession();
  const [issued, setIssued] = useState<Issued>();
  const issue = async (route: string, body: object) => {
    setIssued(await request<Issued>(route, { body }));
    void query.refetch();
  };

  const actionsFor = (item: Item) => (
    <>
      {moreActions?.(item)}
      <Ask
        label={renewal.label}
        className="quiet"
        title={`${renewal.label} ${nameOf(item)}?`}
        confirm={`${renewal.label} the ${noun}`}
        act={() => issue(`${path}/${idOf(item)}/${renewal.route}`, {})}
      >
        <p>{renewal.effect}</p>
      </Ask>
      <Ask
        label="Revoke"
        className="quiet"
        title={`Revoke ${nameOf(item)}?`}
        confirm={`Revoke the ${noun}`}
        danger
        act={() => request(`${path}/${idOf(item)}`, { method: 'DELETE' }).then(() => query.refetch())}
      >
        <p>{kind.revocation}</p>
      </Ask>
    </>
  );

  const row = (item: Item) => (
    <tr key={idOf(item)}>
      <td className="wraps">{nameOf(item)}</td>
      {Object.entries(columns).map(([name, cell]) => (
        <td key={name}>{cell(item)}</td>
      ))}
      <td>
        <Time of={item.createdAt} />
      </td>
      <td className="actions">
        {/* Acting on oneself here would end the session, or lock one out. */}
        {item.revokedAt || idOf(item) === user.id ? (
          <Badge tone="calm">{item.revokedAt ? 'revoked' : 'you'}</Badge>
        ) : (
          actionsFor(item)
        )}
      </td>
    </tr>
  );

  return (
    <Page
      title={title}
      about={about}
      actions={
        <Ask
          label={`New ${noun}`}
          className="primary"
          title={`New ${noun}`}
          confirm="Create"
          act={(form) => issue(path, bodyOf(form))}
        >
          {fields}
        </Ask>
      }
    >
      <Loaded query={query}>
        {(items) => (
          <div className="card">
            {items.length > 0 ? (
              <Table columns={['Name', ...Object.keys(columns), 'Created', '']}>{items.map(row)}</Table>
            ) : (
              <Empty title={`No ${noun}s yet`}>Make the first with New {noun}.</Empty>
            )}
          </div>
        )}
      </Loaded>
      {issued && <Secrets labels={kind.secrets} issued={issued} onClose={() => setIssued(undefined)} />}
    </Page>
  );
}

const Secrets = ({ labels, issued, onClose }: { labels: Issued; issued: Issued; onClose: () => void }) => (
  <Dialog title="Copy it now" onClose={onClose}>
    <p>Blotter keeps only a hash of the secret, and cannot show it again.</p>
    {Object.entries(labels).map(([field, label]) => (
      <div key={field} className="stack tight">
        <h3>{label}</h3>
        <div className="file spread">
          <output className="secret mono" aria-label={label}>
            {issued[field]}
          </output>
          <CopyButton text={issued[field]!} />
        </div>
      </div>
    ))}
    <div className="row end">
      <button className="primary" onClick={onClose}>
        Done
      </button>
    </div>
  </Dialog>
);
