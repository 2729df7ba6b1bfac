import type { Format, Job, Place } from '../format.js';
import { inspectMessage } from './inspect-message.js';
import { envelopesIn } from './mailbox.js';
import { parseMime } from './parse-mime.js';
import { writeMime } from './write-mime.js';

const BLANK_ENVELOPE = 'From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n';

export const readEml: Format = async (bytes, job) => {
  const write = await readMessage(bytes, job, {});
  return () => Buffer.from(write());
};

export const readMbox: Format = async (bytes, job) => {
  const envelopes = [{ start: 0, end: 0 }, ...envelopesIn(bytes)];
  const writers: Array<() => string> = [];
  for (const [index, { end }] of envelopes.entries()) {
    const source = bytes.toString('latin1', end, envelopes[index + 1]?.start);
    if (!source.trim()) continue;
    const unescaped = Buffer.from(source.replace(/\r?\n$/, '').replace(/^>(?=>*From )/gm, ''), 'latin1');
    writers.push(await readMessage(unescaped, job, { message: writers.length + 1 }));
    job.progress(index + 1, envelopes.length);
  }
  const entryOf = (message: string) =>
    Buffer.from(
      `${BLANK_ENVELOPE}${message
        .replaceAll('\r\n', '\n')
        .replace(/^(?=>+From )/gm, '>')
        .replace(/\n?$/, '\n')}\n`,
    );
  return () => Buffer.concat(writers.map((write) => entryOf(write())));
};

async function readMessage(bytes: Buffer, job: Job, place: Place): Promise<() => string> {
  const message = await parseMime(bytes);
  const finish = inspectMessage(message, job, place);
  return () => {
    finish();
    return writeMime(message);
  };
}
