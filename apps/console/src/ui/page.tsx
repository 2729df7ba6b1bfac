import { Fragment, useEffect, useId, useRef, type ReactNode } from 'react';
import logo from './logo.svg';

export const Brand = () => (
  <div className="brand">
    <img src={logo} alt="" width={26} height={26} /> Blotter
  </div>
);

interface Props {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** `heading` stands in for a title that should stay out of the browser's history. */
export function Page({ title, heading, about, actions, children }: Props & { heading?: string; about?: ReactNode }) {
  const top = useRef<HTMLHeadingElement>(null);
  // A change of page is announced, and the keyboard goes on from its top.
  useEffect(() => top.current?.focus(), []);
  return (
    <div className="stack page">
      <title>{`${title} · Blotter`}</title>
      <header className="spread">
        <div>
          <h1 ref={top} tabIndex={-1}>
            {heading ?? title}
          </h1>
          {about && <div className="soft">{about}</div>}
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </div>
  );
}

export function Card({ title, actions, children }: Props) {
  const id = useId();
  return (
    <section className="card stack" aria-labelledby={id}>
      <header className="spread">
        <h2 id={id}>{title}</h2>
        <div className="row">{actions}</div>
      </header>
      {children}
    </section>
  );
}

/** Leaves out those that have no value. */
export const Facts = ({ of }: { of: Record<string, ReactNode> }) => (
  <dl className="facts">
    {Object.entries(of).map(
      ([name, value]) =>
        (value || value === 0) && (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ),
    )}
  </dl>
);

export const Table = ({ columns, children }: { columns: string[]; children: ReactNode }) => (
  <div className="scrolls">
    <table>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column}>{column || <span className="unseen">Actions</span>}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </div>
);
