import { useMutation } from '@tanstack/react-query';
import { request } from '../api/http';
import { ErrorNote } from '../ui/states';
import { changeSession } from './session';

export function SignOut() {
  const signOut = useMutation({
    mutationFn: () => request('/api/session', { method: 'DELETE' }),
    onSuccess: () => changeSession(null),
  });
  return (
    <>
      <button onClick={() => signOut.mutate()}>Sign out</button>
      <ErrorNote error={signOut.error} />
    </>
  );
}
