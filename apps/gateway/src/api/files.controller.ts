import { Blobs, FileLinks } from '@blotter/blobs';
import { Engine } from '@blotter/engine';
import { BlotterError } from '@blotter/errors';
import { EventStore, type LiveStoredTask } from '@blotter/event-store';
import { Principals } from '@blotter/identity';
import { filesIn, filesOf, payloadOf, type FilePart } from '@blotter/tasks';
import { Controller, Get, Req, Res } from '@nestjs/common';
import contentDisposition from 'content-disposition';
import type { FastifyReply } from 'fastify';
import { Readable } from 'node:stream';
import { Memory } from '../access/memory';
import { first, type Request } from '../http/request';

@Controller('files')
export class FilesController {
  constructor(
    private readonly links: FileLinks,
    private readonly engine: Engine,
    private readonly store: EventStore,
    private readonly blobs: Blobs,
    private readonly principals: Principals,
    private readonly memory: Memory,
  ) {}

  /** The link's signature is its credential. */
  @Get(':taskId/:blobId')
  async download(@Req() { params, query }: Request, @Res() reply: FastifyReply): Promise<void> {
    const { taskId = '', blobId = '' } = params;
    const [holder = '', expires = '', signature = ''] = [query.holder, query.expires, query.signature].map(first);
    if (!this.links.isValid({ taskId, blobId, holder, expires }, signature)) {
      throw new BlotterError('forbidden', 'The link has expired or was changed. Get the task again for a new one.');
    }
    if (!(await this.principals.mayRead(holder))) {
      throw new BlotterError(
        'forbidden',
        "The link was made for a credential that is now revoked, or whose organization's API access is switched off.",
      );
    }
    const stored = (await this.engine.execute(taskId, holder, { type: 'record-download', blobId })) as LiveStoredTask;
    const { task, key } = stored;
    const file = await this.labelsOf(stored, blobId, reply);
    if (!file) throw new BlotterError('not-found', 'The task no longer has this file. Get the task again.');
    const content = await this.blobs.stream({ task, key: key! }, blobId);
    await reply
      .headers({
        'content-type': /^[\w.+-]+\/[\w.+-]+(; charset=[\w.:-]+)?$/.test(file.mediaType ?? '')
          ? file.mediaType
          : 'application/octet-stream',
        'content-length': file.size,
        'content-disposition': contentDisposition(file.name?.toWellFormed() || 'file'),
        'content-security-policy': 'sandbox',
        'x-content-type-options': 'nosniff',
        'cache-control': 'no-store',
      })
      .send(Readable.from(content, { objectMode: false }));
  }

  private async labelsOf(
    { task, key }: LiveStoredTask,
    blobId: string,
    reply: FastifyReply,
  ): Promise<FilePart | undefined> {
    const piece = filesOf(task).find((file) => file.blobId === blobId)?.piece;
    if (!piece) return undefined;
    const room = this.memory.roomForReads(task.origin.organizationId, reply.raw);
    const { content } = await this.store.open({ task, key, pieces: [piece] }, room).finally(() => room.close());
    return filesIn(payloadOf(content, piece)).find((file) => file.blobId === blobId);
  }
}
