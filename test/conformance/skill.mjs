// The agent that the A2A conformance suite expects. The suite picks its behaviour by the start of each messageId.
import { setTimeout as sleep } from 'node:timers/promises';

const withText = (parts) => async (task) => void (await task.artifact({ parts }));
const withPart = (part) => withText([part]);
const withFile = async (task) =>
  withPart(await task.saveFile({ bytes: Buffer.from('output'), name: 'output.txt', mediaType: 'text/plain' }))(task);

const BEHAVIOURS = Object.entries({
  'tck-complete-task': () => ({ state: 'completed', say: 'Hello from TCK' }),
  'tck-input-required': () => ({ state: 'input-required', say: 'Go on.' }),
  'tck-reject-task': () => ({ state: 'rejected', say: 'rejected' }),
  'tck-message-response': () => ({ state: 'replied', say: 'Direct message response' }),
  'tck-artifact-text': withText('Generated text content'),
  'tck-artifact-file-url': withPart({
    kind: 'file',
    url: 'https://example.com/output.txt',
    name: 'output.txt',
    mediaType: 'text/plain',
  }),
  'tck-artifact-file': withFile,
  'tck-artifact-data': withPart({ kind: 'data', data: { key: 'value', count: 42 } }),
  'tck-stream-001': withText('Stream hello from TCK'),
  'tck-stream-003': withText('Stream task lifecycle'),
  'tck-stream-ordering': withText('Ordered output'),
  'tck-stream-artifact-text': withText('Streamed text content'),
  'tck-stream-artifact-file': withFile,
  'tck-stream-artifact-chunked': async (task) =>
    (await task.artifact({ parts: 'chunk-1 ', open: true })).append('chunk-2', { last: true }),
  'test-resubscribe-message-id': (task) => task.progress('Working').then(() => sleep(4000)),
  'tck-': () => undefined,
  // The 0.3 suite has no prefixes, and expects to find its tasks still open.
  '': () => ({ state: 'input-required', say: 'Go on.' }),
});

export default {
  id: 'conformance',
  name: 'Conformance',
  description: 'Does what the conformance suite asks for.',
  run(task) {
    const { messageId } = task.answers.at(-1)?.message ?? task.message;
    return BEHAVIOURS.find(([prefix]) => messageId.startsWith(prefix))[1](task);
  },
};
