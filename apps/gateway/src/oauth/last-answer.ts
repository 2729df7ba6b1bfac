// The provider forgets a request once it is answered. This cookie lets Back or a second click still say what happened.
import { endedPage } from './pages';

const NAME = 'blotter_consent';
const SECONDS = 3600;

export type Answer = 'allow' | 'deny';

export const answerCookie = (uid: string, answer: Answer): string =>
  `${NAME}=${answer}.${uid}; Max-Age=${SECONDS}; Path=/; HttpOnly; SameSite=Lax`;

/** The page for a request that is no longer open. `path` ends in the request's id. */
export function pageAfter(path: string, cookies = ''): string {
  const uid = path.split('/').at(-1);
  const answers: Answer[] = ['allow', 'deny'];
  return endedPage(answers.find((answer) => cookies.split('; ').includes(`${NAME}=${answer}.${uid}`)));
}
