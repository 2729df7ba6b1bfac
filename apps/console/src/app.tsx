import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, Navigate, NavLink, Route, Routes, useLocation } from 'react-router';
import { ActivityPage } from './activity/activity-page';
import { ClientsPage } from './admin/clients-page';
import { KeysPage } from './admin/keys-page';
import { UsersPage } from './admin/users-page';
import type { Scope, Session } from './api/types';
import { PlaygroundPage } from './playground/playground-page';
import { PoliciesPage } from './policy/policies-page';
import { AccountPage } from './session/account-page';
import { SessionContext, sessionQuery, standingOf, useSession } from './session/session';
import { SignInPage } from './session/sign-in-page';
import { SignOut } from './session/sign-out';
import { TaskPage } from './task/task-page';
import { ReviewPage } from './tasks/review-page';
import { TasksPage } from './tasks/tasks-page';
import { Boundary } from './ui/boundary';
import { Brand, Page } from './ui/page';
import { Empty, Loaded } from './ui/states';
import { ThemeSelect } from './ui/theme';

interface Section {
  path: string;
  /** In the navigation. */
  label?: string;
  /** Any one of them lets a user in. */
  scopes?: Scope[];
  element: ReactNode;
}

const READERS: Scope[] = ['a2a', 'audit'];

const SECTIONS: Section[] = [
  { path: '/playground', label: 'Playground', scopes: ['a2a'], element: <PlaygroundPage /> },
  { path: '/tasks', label: 'Tasks', scopes: READERS, element: <TasksPage /> },
  { path: '/tasks/:id', scopes: READERS, element: <TaskPage /> },
  { path: '/review', label: 'Review', scopes: ['a2a'], element: <ReviewPage /> },
  { path: '/activity', label: 'Activity', scopes: READERS, element: <ActivityPage /> },
  { path: '/policies', label: 'Policies', scopes: ['admin'], element: <PoliciesPage /> },
  { path: '/keys', label: 'API keys', scopes: ['admin'], element: <KeysPage /> },
  { path: '/clients', label: 'OAuth clients', scopes: ['admin'], element: <ClientsPage /> },
  { path: '/users', label: 'Users', scopes: ['admin'], element: <UsersPage /> },
  { path: '/account', label: 'Account', element: <AccountPage /> },
];

const admits = ({ user }: Session, { scopes }: Section) => scopes?.some((scope) => user.scopes.includes(scope)) ?? true;

export function App() {
  return (
    <Loaded query={useQuery(sessionQuery)} quiet>
      {(session) =>
        session ? (
          <SessionContext key={standingOf(session)} value={session}>
            <Shell />
          </SessionContext>
        ) : (
          <SignInPage />
        )
      }
    </Loaded>
  );
}

function Shell() {
  const session = useSession();
  const { pathname } = useLocation();
  const listed = SECTIONS.filter((section) => section.label && admits(session, section));
  return (
    <div className="shell">
      <a className="skip" href="#main">
        Skip to the page
      </a>
      <aside className="sidebar">
        <Brand />
        <nav aria-label="Sections">
          {listed.map(({ path, label }) => (
            <NavLink key={path} to={path}>
              {label}
            </NavLink>
          ))}
        </nav>
        <footer>
          <div>
            {session.user.email}
            <div className="soft">{session.organization.name}</div>
          </div>
          <div className="row">
            <ThemeSelect />
            <SignOut />
          </div>
        </footer>
      </aside>
      <main id="main" tabIndex={-1}>
        <Boundary key={pathname}>
          <Routes>
            <Route index element={<Navigate to={listed[0]!.path} replace />} />
            {SECTIONS.map((section) => (
              <Route
                key={section.path}
                path={section.path}
                element={admits(session, section) ? section.element : <NotAllowed {...section} />}
              />
            ))}
            <Route path="*" element={<NotFound />} />
          </Routes>
        </Boundary>
      </main>
    </div>
  );
}

const NotAllowed = ({ scopes = [] }: Section) => (
  <Page title="Not allowed">
    <Empty title={`This page needs the ${scopes.join(' or ')} scope`}>An admin can give it to you, under Users.</Empty>
  </Page>
);

const NotFound = () => (
  <Page title="Not found">
    <Empty title="There is no page at this address">
      <Link to="/">Go to the start</Link>
    </Empty>
  </Page>
);
