import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { inlineFile, NO_WAIT, WAIT } from '../support/client';
import { Installation } from '../support/installation';
import { until } from '../support/until';

const urlOf = (task) => task.artifacts[0].parts[0].file.uri;

describe('on disk', () => {
  let installation, client;
  const folderOf = ({ id }) => join(installation.dataDir, 'files', id);
  beforeAll(async () => {
    installation = await Installation.withServers();
    ({ client } = await installation.start(['gateway', 'attachment-worker']));
  });
  afterAll(() => installation.remove());

  it('says that a lost file is missing, to its task and to a download', async () => {
    const queued = await client.send(inlineFile('a.txt', 'a'), NO_WAIT);
    await until(async () => (await installation.events(queued.id)).some(({ type }) => type === 'files.fetched'));
    rmSync(folderOf(queued), { recursive: true });
    await installation.start(['pii-worker']);
    expect((await client.settled(queued.id)).status.message.parts[0].text).toMatch(/^File 1 \(a.txt\): .*is missing/);

    const done = await client.send(inlineFile('b.txt', 'b'), WAIT);
    rmSync(folderOf(done), { recursive: true });
    const response = await fetch(urlOf(done));
    expect([response.status, await response.text()]).toEqual([404, expect.stringContaining('is missing')]);
  });

  it("erases other tasks' files past a folder that cannot be emptied", async () => {
    const [stuck, other] = [
      await client.send(inlineFile('a', 'a'), WAIT),
      await client.send(inlineFile('b', 'b'), WAIT),
    ];
    mkdirSync(join(folderOf(stuck), 'not a file'));
    for (const { id } of [stuck, other]) await client.http(`/api/tasks/${id}`, { method: 'DELETE' });
    await installation.start(['retention-worker']);
    await until(() => !existsSync(folderOf(other)), 10_000);
    expect(await installation.sql('SELECT FROM blob_owners WHERE task_id = $1', [stuck.id])).toHaveLength(1);
  });
});

describe('in a bucket', () => {
  const objects = new Map();
  let isReadOnly = false;
  let installation;

  // As much of S3 as Blotter uses. It breaks off every read from the start of a large object.
  const bucket = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://bucket');
    const key = pathname.replace(/^\/files\/?/, '');
    const body = await buffer(request);
    if (request.method !== 'GET') {
      if (isReadOnly)
        return response.writeHead(403).end('<Error><Code>AccessDenied</Code><Message>Denied</Message></Error>');
      if (request.method === 'PUT') objects.set(key, body);
      else objects.delete(key);
      return response.end();
    }
    if (!key) {
      const keys = [...objects.keys()].filter((name) => name.startsWith(searchParams.get('prefix')));
      return response.end(
        `<ListBucketResult>${keys.map((name) => `<Contents><Key>${name}</Key></Contents>`).join('')}</ListBucketResult>`,
      );
    }
    const from = Number(/\d+/.exec(request.headers.range) ?? 0);
    const rest = objects.get(key).subarray(from);
    response.writeHead(from ? 206 : 200, { 'content-length': rest.length });
    if (from || rest.length < 1000) response.end(rest);
    else response.write(rest.subarray(0, 900), () => response.socket.end());
  });

  beforeAll(async () => {
    await once(bucket.listen(0, '127.0.0.1'), 'listening');
    installation = new Installation({ S3_URL: `http://key:secret@127.0.0.1:${bucket.address().port}/files` });
  });
  afterAll(async () => {
    await installation.remove();
    bucket.close().closeAllConnections();
  });

  it('takes up a read that breaks off, and has a doctor who notices that it is read-only', async () => {
    const { client } = await installation.start();
    const content = 'and so on\n'.repeat(1000);
    expect(await (await fetch(urlOf(await client.send(inlineFile('a.txt', content), WAIT)))).text()).toBe(content);

    expect((await installation.cli(['doctor'])).stdout).toMatch(/^ok +file store/m);
    isReadOnly = true;
    expect((await installation.cli(['doctor'])).stdout).toMatch(/^PROBLEM +file store: .*Denied/m);
  });
});
