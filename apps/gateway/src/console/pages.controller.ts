import { BlotterError } from '@blotter/errors';
import { Controller, Get, Redirect, Req, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { readdir, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Request } from '../http/request';

const BUILD = join(__dirname, '../../../../console');
const PAGE = 'index.html';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const HEADERS = {
  // Trusted Types make the browser refuse any string that a script tries to turn into markup.
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " +
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  vary: 'accept-encoding',
};

type Files = Map<string, { plain: Buffer; zipped: Buffer }>;

/** Serves the built console from memory, so no request names a path on disk. */
@Controller()
export class PagesController {
  private files?: Files;

  @Get()
  @Redirect('/console')
  home(): void {}

  @Get('console/assets/:name')
  asset(@Req() request: Request, @Res() reply: FastifyReply): Promise<void> {
    // An asset's name holds the hash of its content.
    return this.send(`assets/${request.params.name}`, 'public, max-age=31536000, immutable', request, reply);
  }

  @Get(['console', 'console/*'])
  page(@Req() request: Request, @Res() reply: FastifyReply): Promise<void> {
    return this.send(PAGE, 'no-cache', request, reply);
  }

  private async send(name: string, caching: string, { headers }: Request, reply: FastifyReply): Promise<void> {
    const file = (this.files ??= await readBuild()).get(name);
    if (!file) throw new BlotterError('not-found', 'The console has no such file. Reload the page.');
    const zips = /\bgzip\b/.test(headers['accept-encoding'] ?? '');
    await reply
      .headers({ ...HEADERS, 'cache-control': caching, ...(zips && { 'content-encoding': 'gzip' }) })
      .type(TYPES[extname(name)] ?? 'application/octet-stream')
      .send(zips ? file.zipped : file.plain);
  }
}

async function readBuild(): Promise<Files> {
  const assets = await readdir(join(BUILD, 'assets')).catch(() => {
    throw new BlotterError('not-found', 'The console is not built. Run `npm run build`.');
  });
  const files: Files = new Map();
  for (const name of [PAGE, ...assets.map((asset) => `assets/${asset}`)]) {
    const plain = await readFile(join(BUILD, name));
    files.set(name, { plain, zipped: gzipSync(plain) });
  }
  return files;
}
