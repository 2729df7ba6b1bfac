import iconv from 'iconv-lite';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gunzipSync, gzipSync } from 'node:zlib';
import { makeDocx, paragraph, run } from '../../libs/documents/test/office-files';
import { makePdf, selectableText, showing } from '../../libs/documents/test/pdf-files';
import { collect, inlineFile, NO_WAIT, sendParams, WAIT } from '../support/client';
import { startFileServer } from '../support/file-server';
import { Installation } from '../support/installation';
import { times, until } from '../support/until';

const MB = 1 << 20;
const installation = new Installation({ EGRESS_ALLOW: '127.0.0.1', FETCH_IDLE_SECONDS: 1.5 });
let client, files, blotter, gradial;
beforeAll(async () => {
  files = await startFileServer(installation.folder);
  blotter = await installation.start([], { NODE_EXTRA_CA_CERTS: files.certificate });
  ({ client } = blotter);
  const [{ id, environments }] = (await client.http('/api/workspaces')).body.workspaces;
  gradial = { workspaceId: id, environmentId: environments[0].id, title: 'Approval review' };
});
afterAll(() => {
  files.close();
  return installation.remove();
});

const download = async ({ parts }) => Buffer.from(await (await fetch(parts[0].file.uri)).arrayBuffer());
const failureOf = async (part) => {
  const { status } = await client.send(part, WAIT);
  expect(status.state).toBe('failed');
  return status.message.parts[0].text;
};
const redirect = (location) => (response) => response.writeHead(302, { location }).end();

describe('on the hand-off endpoint', () => {
  it('redacts a linked PDF, takes the text as an instruction, and reopens for another file', async () => {
    const handoff = client.at('/rest/a2a');
    const pdf = await makePdf(() => ({ content: showing('Approved. Write to ana@example.com') }));
    const part = files.serve('/presigned/approval.pdf', pdf, { name: 'approval.pdf', mimeType: 'application/pdf' });
    const signed = (signature) => ({ ...part, file: { ...part.file, uri: `${part.file.uri}?signature=${signature}` } });
    const send = (signature) =>
      handoff.send(['Review the attached approval document and summarize open issues.', signed(signature)], {
        messageId: 'client-message-1',
        metadata: { gradial },
      });

    const { id, status } = await send('first');
    expect(status.state).toBe('submitted');
    const { artifacts, history } = await handoff.settled(id);
    const { artifactId } = artifacts[0];
    expect(artifacts).toMatchObject([
      {
        name: 'approval.pdf',
        parts: [
          {
            kind: 'file',
            file: { name: 'approval.pdf', mimeType: 'application/pdf' },
            metadata: { gradial: { artifactId, source: 'artifact' } },
          },
          {
            kind: 'data',
            data: {
              counts: { EMAIL_ADDRESS: 1 },
              report: expect.stringMatching(/^file,.*\napproval.pdf,page 1,EMAIL_ADDRESS,\[EMAIL/),
            },
            metadata: { gradial: { artifactId, type: 'data', status: 'completed' } },
          },
        ],
      },
    ]);
    const text = await selectableText(await download(artifacts[0]));
    expect([text.includes('Approved'), text.includes('ana@')]).toEqual([true, false]);
    expect(history[0].parts[1].file.uri).toBe(part.file.uri);

    expect((await send('renewed')).id).toBe(id);
    expect(files.requests.filter((url) => url.includes('approval'))).toEqual([
      '/presigned/approval.pdf?signature=first',
    ]);
    expect(
      (await handoff.send(files.serve('/more.csv', 'email\nana@example.com\n'), { taskId: id, ...WAIT })).artifacts,
    ).toHaveLength(2);
  });

  it.each([
    [() => inlineFile('a.txt', 'a'), 'Inline file.bytes input is not supported'],
    [() => times(26, () => files.serve('/a.txt', 'a')), 'more than 25 files'],
    [() => 'x'.repeat(20_001), 'longer than 20000 characters'],
    [() => times(14, () => 'x'.repeat(20_000)), 'larger than 262144 bytes'],
    [() => ({ kind: 'file', file: { uri: files.origin.replace('https', 'http') } }), 'A2A file.uri fetch failed'],
  ])('refuses what is past limit %#', async (parts, cause) => {
    expect(
      (await client.at('/rest/a2a').rpc('message/send', sendParams(parts(), { metadata: { gradial } }))).error.message,
    ).toContain(cause);
  });
});

describe('fetching', () => {
  it('takes 25 files, and gives their artifacts in order', async () => {
    const task = await client.send(
      times(25, (n) => files.serve(`/list/${n}.txt`, '.'.repeat(n + 1))),
      WAIT,
    );
    expect((await Promise.all(task.artifacts.map(download))).map(({ length }) => length)).toEqual(
      times(25, (n) => n + 1),
    );
  });

  it('follows three redirects and no more', async () => {
    files.serve('/hop/0', 'arrived');
    const hops = times(4, (n) => files.serve(`/hop/${n + 1}`, redirect(`./${n}`)));
    expect(String(await download((await client.send(hops[2], WAIT)).artifacts[0]))).toBe('arrived');
    expect(await failureOf(hops[3])).toMatch(/A2A file.uri fetch failed: it redirects more than 3 times/);
  });

  it('checks each redirect against the guard', async () => {
    expect(
      await failureOf(files.serve('/private', redirect(files.origin.replace('127.0.0.1', '127.0.0.2')))),
    ).toContain('BLOTTER_EGRESS_ALLOW');
    expect(await failureOf(files.serve('/plain', redirect(files.origin.replace('https', 'http'))))).toContain(
      'https://',
    );
  });

  it('tries again after a passing fault, and not after a lasting one', async () => {
    let tries = 0;
    const flaky = files.serve('/flaky.txt', (response) =>
      ++tries === 1 ? response.writeHead(503).end() : tries === 2 ? response.destroy() : response.end('at last'),
    );
    expect(String(await download((await client.send(flaky, WAIT)).artifacts[0]))).toBe('at last');
    expect(await failureOf(files.serve('/gone.txt', undefined))).toBe(
      'File 1 (gone.txt): A2A file.uri fetch failed: its server answered with HTTP 404.',
    );
    expect(files.requests.filter((url) => url === '/gone.txt')).toHaveLength(1);
  });

  it('waits as long as Retry-After asks, unless that is too long', async () => {
    let first;
    const busy = files.serve('/busy.txt', (response) =>
      Date.now() - (first ??= Date.now()) < 1900
        ? response.writeHead(429, { 'retry-after': 2 }).end()
        : response.end('a'),
    );
    expect((await client.send(busy, WAIT)).status.state).toBe('completed');
    expect(files.requests.filter((url) => url === '/busy.txt')).toHaveLength(2);
    const closed = files.serve('/closed', (response) => response.writeHead(503, { 'retry-after': 3600 }).end());
    expect(await failureOf(closed)).toContain('HTTP 503, and asks for a wait of 3600 seconds');
  });

  it('undoes a Content-Encoding, within the size limit', async () => {
    const packed = (name, encoding, body) =>
      files.serve(name, (response) => response.setHeader('content-encoding', encoding).end(body));
    const parts = [
      packed('/gzip.txt', 'gzip', gzipSync('plain')),
      packed('/br.txt', 'br', brotliCompressSync('plain')),
    ];
    expect((await Promise.all((await client.send(parts, WAIT)).artifacts.map(download))).join()).toBe('plain,plain');
    expect(await failureOf(packed('/bomb.txt', 'gzip', gzipSync(Buffer.alloc(51 * MB))))).toContain(
      'exceeds maximum size',
    );
    for (const encoding of ['gzip', 'br'])
      expect(await failureOf(packed('/not.txt', encoding, 'plain text, which is not packed'))).toContain(
        'Content-Encoding',
      );
  });

  it('gives up on a server that stalls', async () => {
    expect(await failureOf(files.serve('/stalled', (response) => response.write('a')))).toContain(
      'nothing arrived for 1.5 seconds',
    );
  });

  it('stops at 50 MB, whether or not the size is declared', async () => {
    const endless = (response) => {
      const pour = () => {
        while (response.write(Buffer.alloc(MB, 'a')));
      };
      pour(response.on('drain', pour));
    };
    const declared = (response) => response.writeHead(200, { 'content-length': 50 * MB + 1 }).flushHeaders();
    for (const route of [endless, declared])
      expect(await failureOf(files.serve('/big', route))).toContain('File exceeds maximum size');
  });
});

describe('judging a file', () => {
  it.each([
    { name: 'run.exe' },
    { name: 'page.HTML' },
    { name: 'a.sh' },
    { mimeType: 'image/svg+xml' },
    { mimeType: 'video/mp4' },
  ])('refuses %j at once', async (labels) => {
    expect((await client.rpc('message/send', sendParams(files.serve('/file', 'a', labels)))).error.code).toBe(-32005);
  });

  it.each([
    ['notes.txt', '<!DOCTYPE html><html></html>', 'HTML'],
    ['notes.txt', '#!/bin/sh\necho', 'script'],
    ['letter.pdf', 'plain words', 'mislabelled'],
    ['letter.pdf', '%PDF-1.7\n1 0 obj', 'corrupt'],
  ])('fails %s for its content %#', async (name, content, cause) => {
    expect(await failureOf(inlineFile(name, content))).toMatch(new RegExp(`^File 1 \\(${name}\\): .*${cause}`));
  });

  it("follows the sender's charset, and a server's unless that is its default", async () => {
    const bytes = iconv.encode('Łódź: ana@example.com', 'iso-8859-2');
    const serve = (path, charset, body) =>
      files.serve(path, (response) => response.setHeader('content-type', `text/plain; charset=${charset}`).end(body));
    const { artifacts } = await client.send(
      [
        inlineFile('a.txt', bytes, 'text/plain; charset=iso-8859-2'),
        serve('/latin2.txt', 'iso-8859-2', bytes),
        serve('/default.txt', 'ISO-8859-1', 'Łódź: ana@example.com'),
      ],
      { ...WAIT, metadata: { blotter: { skill: 'pii-detect', policy: { always: ['Łódź'] } } } },
    );
    expect(artifacts.map(({ parts }) => parts[0].data.entities[0].text)).toEqual(['Łódź', 'Łódź', 'Łódź']);
  });

  it("minds the server's header too", async () => {
    const page = (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('Please sign in');
    expect(await failureOf(files.serve('/sign-in', page, { name: 'a.txt', mimeType: 'text/plain' }))).toContain(
      'web page',
    );
  });

  it("keeps the other files' artifacts", async () => {
    const task = await client.send(
      [inlineFile('a.json', '{"broken'), inlineFile('b.txt', 'fine'), files.serve('/missing.txt', undefined)],
      WAIT,
    );
    expect(task.status.message.parts[0].text.split('\n').map((line) => line.split(':')[0])).toEqual([
      'File 1 (a.json)',
      'File 3 (missing.txt)',
    ]);
    expect([task.status.state, ...(await Promise.all(task.artifacts.map(download))).map(String)]).toEqual([
      'failed',
      'fine',
    ]);
  });
});

describe('results', () => {
  it('of packed mail are mail, with its HTML redacted', async () => {
    const mail = 'From: bo@example.com\nContent-Type: text/html\n\n<p>Write to ana&#64;example.com';
    const { artifacts } = await client.send(inlineFile('a.eml.gz', gzipSync(mail), 'application/gzip'), WAIT);
    expect(String(gunzipSync(await download(artifacts[0])))).toMatch(
      /^From: EMAIL_ADDRESS_[^]*Write to [=\s]*\[EMAIL_ADDRESS_/,
    );
  });

  it('are detected with their place', async () => {
    const { artifacts } = await client.send(['/detect', inlineFile('a.csv', 'id,email\n1,ana@example.com\n')], WAIT);
    expect(artifacts[0].parts[0].data.entities).toMatchObject([
      { type: 'EMAIL_ADDRESS', text: 'ana@example.com', place: expect.any(Object) },
    ]);
  });

  it('lose personal data from the name, and share tokens with the text beside them', async () => {
    const { artifacts, contextId } = await client.send(
      ['/redact ana@example.com', inlineFile('for ana@example.com.txt', 'ana@example.com')],
      WAIT,
    );
    const token = artifacts[0].parts[0].text;
    expect([String(await download(artifacts[1])), JSON.stringify(artifacts).includes('ana@')]).toEqual([token, false]);
    expect((await client.send(`/restore ${token}`, { contextId })).artifacts[0].parts[0].text).toBe('ana@example.com');
  });

  it('can be restored when a file has more tokens than a task keeps inline', async () => {
    const rows = times(12_000, (n) => `ana${n}@example.com`);
    const { id, artifacts } = await client.send(inlineFile('many.csv', `email\n${rows.join('\n')}`), WAIT);
    const lines = String(await download(artifacts[0])).split('\n');
    const restored = await client.send(`/restore ${lines[1]} ${lines.at(-1)}`, { referenceTaskIds: [id] });
    expect(restored.artifacts[0].parts[0].text).toBe(`${rows[0]} ${rows.at(-1)}`);
    const [{ size }] = await installation.sql('SELECT length(sealed) AS size FROM task_views WHERE task_id = $1', [id]);
    expect(size).toBeLessThan(5000);
  });

  it('download only by an unchanged link, as attachments, and on the record', async () => {
    const task = await client.send(inlineFile('a.txt', 'fine'), WAIT);
    const link = new URL(task.artifacts[0].parts[0].file.uri);
    expect(link.searchParams.get('expires') - Date.parse(task.status.timestamp) / 1000).toBeCloseTo(900, -2);
    expect((await fetch(link)).headers.get('content-disposition')).toMatch(/^attachment/);
    expect((await installation.events(task.id)).at(-1).type).toBe('file.downloaded');
    link.searchParams.set('expires', '9999999999');
    expect((await fetch(link)).status).toBe(403);
  });

  it('come after a password, which no history shows', async () => {
    const locked = await makePdf(() => ({ content: showing('Write to ana@example.com') }), { password: 'open sesame' });
    const { id, status } = await client.send(inlineFile('locked.pdf', locked), WAIT);
    expect(status.message.parts[1].data.blotter.pendingInput.questions).toMatchObject([
      { id: 'password', type: 'secret' },
    ]);
    expect((await client.send('open sesam', { taskId: id })).status.state).toBe('input-required');
    const done = await client.send('open sesame', { taskId: id });
    expect(await selectableText(await download(done.artifacts[0]))).toMatch(/^Write to (?!ana)/);
    const handoff = client.at('/rest/a2a');
    await expect(handoff.send('open sesame', { taskId: id })).rejects.toThrow('already has its answer');
    expect((await handoff.send('/redact more', { taskId: id, ...WAIT })).artifacts).toHaveLength(2);
    for (const again of ['open sesame\n', 'Sorry, the password is "open sesame".', 'open sesam'])
      await expect(handoff.send(again, { taskId: id })).rejects.toThrow('already has its answer');
    expect(JSON.stringify(await client.get(id))).not.toContain('sesam');
  });

  it('report progress by page, and a cancel kills the work and leaves no file behind', async () => {
    const long = await makePdf(() => ({ content: showing('Write to ana@example.com') }), { pages: 3000 });
    const stream = client.stream('message/stream', sendParams(inlineFile('long.pdf', long)));
    const { id } = (await stream.next()).value.result;
    let update;
    while (!(update = (await stream.next()).value.result).status.message);
    expect(update.status.message.parts[1].data.progress).toMatchObject({ file: 1, total: 3000 });

    const worker = blotter.apps.find(({ name }) => name.includes('pii')).pid;
    const children = () =>
      installation.node(['-e', `process.exit(require('child_process').spawnSync('pgrep', ['-P', '${worker}']).status)`])
        .exited;
    expect(await children()).toBe(0);
    await client.cancel(id);
    await until(async () => (await children()) === 1);
    expect((await collect(stream)).at(-1).result.status.state).toBe('canceled');
    expect(readdirSync(join(installation.dataDir, 'files', id))).toHaveLength(1);
  });
});

it('loads no ZIP or XML parser into the process that holds the master key', async () => {
  const own = await Installation.withServers();
  try {
    const [{ client }, worker] = [
      await own.start(['gateway']),
      await own.start(['attachment-worker'], { NODE_DEBUG: 'module' }),
    ];
    const { id } = await client.send(inlineFile('a', await makeDocx(paragraph(run('a')))), NO_WAIT);
    await until(async () => (await client.get(id)).history[0].parts[0].file.mimeType?.includes('wordprocessingml'));
    const loaded = (name) => worker.stderr.includes(name);
    expect([loaded('fetcher.js'), loaded('@zip.js'), loaded('saxes')]).toEqual([true, false, false]);
  } finally {
    await own.remove();
  }
});

it('refuses a name that leads to loopback when it connects, unless that is allowed', async () => {
  await blotter.stop();
  ({ client } = await installation.start([], { NODE_EXTRA_CA_CERTS: files.certificate, EGRESS_ALLOW: '127.0.0.2/32' }));
  const before = files.requests.length;
  expect(await failureOf({ kind: 'file', file: { uri: files.origin.replace('127.0.0.1', 'localhost') } })).toContain(
    'BLOTTER_EGRESS_ALLOW',
  );
  expect(files.requests).toHaveLength(before);
});
