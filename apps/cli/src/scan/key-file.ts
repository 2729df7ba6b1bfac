import { newSecret } from '@blotter/crypto';
import { hasCode, invalid, messageOf } from '@blotter/errors';
import { linkSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

const MIN_KEY_BYTES = 16;

/** The key is the file's content, less a final line break. */
export function readKey(path: string): Buffer {
  let content;
  try {
    content = readFileSync(path, 'latin1').replace(/\r?\n$/, '');
  } catch (error) {
    throw invalid(`The key file cannot be read: ${messageOf(error)}`);
  }
  if (content.length < MIN_KEY_BYTES)
    throw invalid(
      `${path} holds fewer than ${MIN_KEY_BYTES} bytes, too few for a key. Name a new file to have one made.`,
    );
  return Buffer.from(content, 'latin1');
}

export function readOrMakeKey(path: string): Buffer {
  if (existsSync(path)) return readKey(path);
  const draft = `${path}.${process.pid}`;
  try {
    writeFileSync(draft, `${newSecret()}\n`, { mode: 0o600, flush: true });
    // Of two runs that start together, both get the whole key of the first.
    linkSync(draft, path);
    console.error(`Made a key in ${path}. Keep it secret, and apart from the results.`);
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw invalid(`The key file cannot be made: ${messageOf(error)}`);
  } finally {
    rmSync(draft, { force: true });
  }
  return readKey(path);
}
