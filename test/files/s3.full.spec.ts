import { CreateBucketCommand, GetObjectCommand, ListObjectsV2Command, S3Client } from '@aws-sdk/client-s3';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inlineFile, WAIT } from '../support/client';
import { freePort, Installation } from '../support/installation';
import { Process } from '../support/process';
import { until } from '../support/until';

// Needs SeaweedFS's `weed` on the PATH.
let installation, weed, s3, s3Url;
const Bucket = 'files';
const credentials = { accessKeyId: 'blotter', secretAccessKey: 'se/cr+et' };

beforeAll(async () => {
  installation = await Installation.withServers();
  const [dir, config] = ['weed', 's3.json'].map((name) => join(installation.folder, name));
  mkdirSync(dir);
  const identity = {
    name: 'blotter',
    credentials: [{ accessKey: 'blotter', secretKey: credentials.secretAccessKey }],
    actions: ['Admin', 'Read', 'Write', 'List'],
  };
  writeFileSync(config, JSON.stringify({ identities: [identity] }));
  const ports = {};
  for (const part of ['master', 'volume', 'filer', 's3'])
    for (const kind of ['port', 'port.grpc']) ports[`${part}.${kind}`] = await freePort();
  const options = {
    dir,
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    's3.config': config,
    'master.volumeSizeLimitMB': 64,
    'master.telemetry': false,
    's3.port.iceberg': 0,
    ...ports,
  };
  weed = new Process(
    'weed',
    ['server', '-s3', ...Object.entries(options).map(([name, value]) => `-${name}=${value}`)],
    { cwd: dir },
  );

  const endpoint = `http://127.0.0.1:${ports['s3.port']}`;
  s3 = new S3Client({ endpoint, region: 'us-east-1', forcePathStyle: true, credentials });
  await until(
    () =>
      s3
        .send(new CreateBucketCommand({ Bucket }))
        .catch(() => weed.running || Promise.reject(new Error(weed.output)))
        .then((made) => made !== true),
    90_000,
  );
  s3Url = `${endpoint.replace('//', `//blotter:${encodeURIComponent(credentials.secretAccessKey)}@`)}/${Bucket}/fleet`;
});
afterAll(async () => {
  await weed.kill();
  await installation.remove();
});

const objectsOf = async (id) =>
  (await s3.send(new ListObjectsV2Command({ Bucket, Prefix: `fleet/${id}/` }))).Contents ?? [];

it("keeps a fleet's files sealed in a bucket, and erases them", async () => {
  const { client } = await installation.start(['gateway'], { S3_URL: s3Url });
  await installation.start(['attachment-worker', 'pii-worker', 'retention-worker'], { S3_URL: s3Url });
  const filler = 'and so on\n'.repeat(300_000);
  const task = await client.send(inlineFile('a.txt', `ana@example.com\n${filler}`), {
    ...WAIT,
    metadata: { blotter: { policy: { action: 'label' } } },
  });
  expect((await (await fetch(task.artifacts[0].parts[0].file.uri)).text()) === `[EMAIL_ADDRESS]\n${filler}`).toBe(true);

  const objects = await objectsOf(task.id);
  expect(objects).toHaveLength(2);
  for (const { Key } of objects) {
    expect(
      (await (await s3.send(new GetObjectCommand({ Bucket, Key }))).Body.transformToString()).includes('and so on'),
    ).toBe(false);
  }
  await client.http(`/api/tasks/${task.id}`, { method: 'DELETE' });
  await until(async () => (await objectsOf(task.id)).length === 0);
});

it('refuses to start an app that would use the local disk', async () => {
  expect((await installation.cli(['start', 'pii-worker'])).stderr).toContain("not this installation's file store");
});
