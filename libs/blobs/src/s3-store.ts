import {
  DeleteObjectCommand,
  GetObjectCommand,
  NoSuchKey,
  paginateListObjectsV2,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { invalid } from '@blotter/errors';
import type { ObjectStore } from './object-store';

const RESUMES = 3;

/**
 * `s3://bucket/prefix` on AWS, or `https://host/bucket/prefix` elsewhere. Either may have `key:secret@` and `?region=`;
 * without them the AWS SDK's usual sources apply.
 */
export class S3Store implements ObjectStore {
  private readonly client: S3Client;
  private readonly bucket: string;
  private readonly prefix: string[];

  constructor(url: URL) {
    const onAws = url.protocol === 's3:';
    const [bucket, ...prefix] = [onAws ? url.hostname : '', ...url.pathname.split('/')].filter(Boolean);
    if (!bucket) throw invalid('BLOTTER_S3_URL names no bucket. Write it as https://key:secret@host/bucket.');
    [this.bucket, this.prefix] = [bucket, prefix];
    this.client = new S3Client({
      ...(!onAws && { endpoint: url.origin, forcePathStyle: true }),
      region: url.searchParams.get('region') ?? (onAws ? undefined : 'us-east-1'),
      credentials: url.username
        ? { accessKeyId: decodeURIComponent(url.username), secretAccessKey: decodeURIComponent(url.password) }
        : undefined,
      // Each frame has its own tag, and not every S3-compatible store takes the newer checksums.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      requestHandler: { connectionTimeout: 10_000, socketTimeout: 60_000 },
    });
  }

  async put(folder: string, name: string, chunks: Buffer[]): Promise<void> {
    await this.client.send(new PutObjectCommand({ ...this.place(folder, name), Body: Buffer.concat(chunks) }));
  }

  async get(folder: string, name: string): Promise<AsyncIterable<Buffer> | undefined> {
    const from = async (offset: number) => {
      const Range = offset > 0 ? `bytes=${offset}-` : undefined;
      const { Body } = await this.client.send(new GetObjectCommand({ ...this.place(folder, name), Range }));
      return Body as AsyncIterable<Buffer>;
    };
    try {
      return resuming(await from(0), from);
    } catch (error) {
      if (error instanceof NoSuchKey) return undefined;
      throw error;
    }
  }

  async list(folder: string): Promise<string[]> {
    const { Bucket, Key: Prefix } = this.place(folder, '');
    const names: string[] = [];
    for await (const { Contents = [] } of paginateListObjectsV2({ client: this.client }, { Bucket, Prefix })) {
      names.push(...Contents.map(({ Key }) => Key!.slice(Prefix.length)));
    }
    return names;
  }

  async remove(folder: string, names: string[]): Promise<void> {
    for (const name of names) await this.client.send(new DeleteObjectCommand(this.place(folder, name)));
  }

  private place(folder: string, name: string) {
    return { Bucket: this.bucket, Key: [...this.prefix, folder, name].join('/') };
  }
}

/** The SDK retries a request only until its body begins. A body that breaks off is taken up where it did. */
async function* resuming(
  body: AsyncIterable<Buffer>,
  from: (offset: number) => Promise<AsyncIterable<Buffer>>,
): AsyncGenerator<Buffer> {
  for (let offset = 0, resumes = 0; ; body = await from(offset)) {
    try {
      for await (const chunk of body) {
        offset += chunk.length;
        yield chunk;
      }
      return;
    } catch (error) {
      if (++resumes > RESUMES) throw error;
    }
  }
}
