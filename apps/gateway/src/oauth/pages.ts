import type { OAuthClient, SessionView } from '@blotter/identity';
import { hash } from 'node:crypto';
import { Markup, markup } from './html';
import { SCOPE } from './paths';

const STYLE = `
:root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --ink: #1a1d23; --soft: #565d6b; --line: #c5cad3; --accent: #2548c9; --on-accent: #fff; --bad: #b3261e; }
@media (prefers-color-scheme: dark) {
  :root { --page: #121419; --card: #1c1f27; --ink: #eceef2; --soft: #a6adbb; --line: #474d5a; --accent: #9db2ff; --on-accent: #121419; --bad: #ffb4ab; }
}
* { box-sizing: border-box; }
body { margin: 0; min-height: 100vh; display: grid; place-items: center; padding: 1rem; background: var(--page); color: var(--ink); font: 1rem/1.5 system-ui, sans-serif; }
main { width: min(27rem, 100%); padding: 2rem; background: var(--card); border-radius: 12px; box-shadow: 0 2px 12px #0002; overflow-wrap: anywhere; }
header { font-weight: 700; color: var(--accent); }
h1 { margin: 0.75rem 0; font-size: 1.35rem; line-height: 1.3; }
p, ul { margin: 0.75rem 0; color: var(--soft); }
ul { padding-left: 1.25rem; }
b, li { color: var(--ink); }
label { display: block; margin-top: 1rem; font-weight: 600; }
input, button { width: 100%; padding: 0.6rem 0.75rem; border: 1px solid var(--line); border-radius: 8px; background: none; color: inherit; font: inherit; }
input { margin-top: 0.25rem; font-weight: 400; }
button { font-weight: 600; cursor: pointer; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
.actions { display: flex; gap: 0.75rem; margin-top: 1.5rem; }
.primary { background: var(--accent); border-color: var(--accent); color: var(--on-accent); }
.link { width: auto; padding: 0; border: 0; color: var(--accent); text-decoration: underline; font-weight: 400; }
.account { margin: 1.5rem 0 0; font-size: 0.875rem; }
[role=alert] { color: var(--bad); }
`;

export const PAGE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  // No form-action: browsers apply it to the redirect that takes the code to the client.
  'content-security-policy': `default-src 'none'; style-src 'sha256-${hash('sha256', STYLE, 'base64')}'; base-uri 'none'; frame-ancestors 'none'`,
  'cache-control': 'no-store',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

const page = (title: string, content: Markup): string =>
  markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Blotter</title>
<style>${new Markup(STYLE)}</style>
<main><header>Blotter</header>${content}</main>
</html>`.source;

const alert = (message: string): Markup =>
  markup`<p role="alert">${message.charAt(0).toUpperCase() + message.slice(1)}</p>`;

export const signInPage = ({ name, organization }: OAuthClient, email = '', problem?: string): string =>
  page(
    'Sign in',
    markup`<h1>Sign in</h1>
<p><b><bdi>${name}</bdi></b> asks for access to the organization <b><bdi>${organization.name}</bdi></b>.</p>
${problem ? alert(problem) : ''}
<form method="post">
  <input type="hidden" name="action" value="sign-in">
  <label>Email <input name="email" value="${email}" inputmode="email" autocomplete="username" autocapitalize="none" required autofocus></label>
  <label>Password <input name="password" type="password" autocomplete="current-password" required></label>
  <div class="actions"><button class="primary">Sign in</button></div>
</form>`,
  );

export function consentPage(
  { name, organization }: OAuthClient,
  { user, csrfToken }: SessionView,
  redirectUri: string,
): string {
  const mayAllow = user.scopes.includes(SCOPE);
  return page(
    'Allow access',
    markup`<h1>Allow <bdi>${name}</bdi> to use Blotter for you?</h1>
<p>For one hour, in the organization <b><bdi>${organization.name}</bdi></b>, it can:</p>
<ul>
  <li>send tasks, and read back what it sent for you</li>
  <li>list, continue and cancel the organization's tasks, and read their redacted results</li>
</ul>
<p>It cannot restore redacted values or change settings. Your answer goes to <b>${new URL(redirectUri).host}</b>.</p>
${mayAllow ? '' : alert(`You cannot allow this, because you lack the ${SCOPE} scope. Ask an admin for it.`)}
<form method="post">
  <input type="hidden" name="csrfToken" value="${csrfToken}">
  <div class="actions">
    <button name="action" value="deny">Deny</button>
    ${mayAllow ? markup`<button name="action" value="allow" class="primary">Allow</button>` : ''}
  </div>
  <p class="account">Signed in as <bdi>${user.email}</bdi>. <button name="action" value="sign-out" class="link">Sign out</button></p>
</form>`,
  );
}

const ENDINGS = {
  allow: ['Access was given', 'You allowed this request. To take that back, open Account in the console.'],
  deny: ['Access was not given', 'You denied this request.'],
  unknown: ['This request is over', 'It has expired, was already answered, or began in another browser.'],
} as const;

export function endedPage(answer: keyof typeof ENDINGS = 'unknown'): string {
  const [title, text] = ENDINGS[answer];
  return page(title, markup`<h1>${title}</h1><p>${text}</p><p>Go back to the application to go on.</p>`);
}

export const errorPage = (message: string): string =>
  page(
    'Error',
    markup`<h1>Access was not given</h1>${alert(message)}<p>Go back to the application and start again.</p>`,
  );
