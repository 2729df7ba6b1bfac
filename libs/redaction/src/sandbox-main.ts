// The entry point of a sandbox process.
import { identifyDocument, type DocumentInput } from '@blotter/documents';
import { Worker } from 'node:worker_threads';
import { LocalRedactor } from './local-redactor';
import type { OnProgress } from './redactor';
import type { SandboxCall, SandboxReply } from './sandbox-protocol';

const SAFE_TO_SHOW = ['DocumentError', 'SlowPatternError', 'UnreadableScriptError'];

const reply = (message: SandboxReply) => void process.send!(message);
let redactor: LocalRedactor;

async function answer({ setup, method, input }: SandboxCall): Promise<void> {
  try {
    if (method === 'identifyFile')
      return reply({ kind: 'result', value: (await identifyDocument(input as DocumentInput)).mediaType });
    if (setup) redactor = new LocalRedactor(setup);
    const call = redactor[method].bind(redactor) as (input: unknown, onProgress: OnProgress) => Promise<unknown>;
    reply({ kind: 'result', value: await call(input, (done, total) => reply({ kind: 'progress', done, total })) });
  } catch (error) {
    const { name, code = 'too-large', message } = error as Error & { code?: string };
    // Any other error's message may quote the file.
    reply({
      kind: 'fault',
      ...(SAFE_TO_SHOW.includes(name)
        ? { code, message }
        : { code: 'corrupt', message: `It could not be read (${name}).` }),
    });
  }
}

new Worker(require.resolve('./sandbox-watchdog.js'), {
  workerData: [Number(process.argv[2]), process.argv[3]],
}).unref();
process.on('message', (call: SandboxCall) => void answer(call));
