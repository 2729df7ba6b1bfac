import { Blobs, FileLinks } from '@blotter/blobs';
import { Engine } from '@blotter/engine';
import { BlotterError } from '@blotter/errors';
import { filesOf } from '@blotter/tasks';
import { Controller, Get, Req, Res } from '@nestjs/common';
import contentDisposition from 'content-disposition';
import type { FastifyReply } from 'fastify';
import { Readable } from 'node:stream';
import { first, type Request } from '../http/request';

@Controller('files')
export class FilesController {
  constructor(
    private readonly links: FileLinks,
    private readonly engine: Engine,
    private readonly blobs: Blobs,
  ) {}

  /** The link's signature is its credential. */
  @Get(':taskId/:blobId')
  async download(@Req() { params, query }: Request, @Res() reply: FastifyReply): Promise<void> {
    const { taskId = '', blobId = '' } = params;
    const [holder = '', expires = '', signature = ''] = [query.holder, query.expires, query.signature].map(first);
    if (!this.links.isValid({ taskId, blobId, holder, expires }, signature)) {
      throw new BlotterError('forbidden', 'The link has expired or was changed. Get the task again for a new one.');
    }
    const { task, key } = await this.engine.execute(taskId, holder, { type: 'record-download', blobId });
    const file = filesOf(task).find((part) => part.blobId === blobId);
    if (!file) throw new BlotterError('not-found', 'The task no longer has this file. Get the task again.');
    const content = await this.blobs.stream({ task, key: key! }, blobId);
    await reply
      .headers({
        'content-type': /^[\w.+-]+\/[\w.+-]+$/.test(file.mediaType ?? '') ? file.mediaType : 'application/octet-stream',
        'content-length': file.size,
        'content-disposition': contentDisposition(file.name?.toWellFormed() || 'file'),
        'content-security-policy': 'sandbox',
        'x-content-type-options': 'nosniff',
        'cache-control': 'no-store',
      })
      .send(Readable.from(content, { objectMode: false }));
  }
}
