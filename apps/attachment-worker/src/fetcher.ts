import { Slots } from '@blotter/async';
import { Blobs } from '@blotter/blobs';
import { Settings } from '@blotter/config';
import { charsetOf, checkLabels, DocumentError } from '@blotter/documents';
import { Egress, EgressError, type Download } from '@blotter/egress';
import { hasCode } from '@blotter/errors';
import { FileFault, FileIdentifier } from '@blotter/redaction';
import { withoutQuery, type FilePart } from '@blotter/tasks';
import type { Attempt } from '@blotter/work';
import { Injectable } from '@nestjs/common';
import { unescape } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_DELAYS_MS = [500, 2000, 5000];
const LONGEST_WAIT_MS = 60_000;
// Enough that one slow server does not let the other URLs expire, and few enough to bound memory.
const FILES_AT_ONCE = 2;

/** Brings a message's files into the store. A file that is refused gets its cause, and the others go on. */
@Injectable()
export class Fetcher {
  constructor(
    private readonly egress: Egress,
    private readonly blobs: Blobs,
    private readonly identifier: FileIdentifier,
    private readonly settings: Settings,
  ) {}

  async fetchFiles(attempt: Attempt): Promise<void> {
    const slots = new Slots(FILES_AT_ONCE);
    const files = await Promise.all(attempt.filesToFetch.map((part) => slots.run(() => this.bringIn(attempt, part))));
    await attempt.commit({ type: 'store-files', files });
  }

  private async bringIn(attempt: Attempt, { bytes: inline, url, ...part }: FilePart): Promise<FilePart> {
    const file = { ...part, name: part.name ?? (url && nameIn(url)), url: url && withoutQuery(url) };
    try {
      const { bytes, mediaType } = url
        ? await this.download(url, attempt.signal)
        : { bytes: Buffer.from(inline!, 'base64'), mediaType: undefined };
      // What the server calls the file counts too, even where the caller has declared a type.
      if (part.mediaType && mediaType) refuseIfForbidden(mediaType);
      const input = { bytes, name: file.name, mediaType: part.mediaType ?? withoutDefaultCharset(mediaType) };
      const actual = await this.identifier.mediaTypeOf(input, attempt.task.origin.organizationId, attempt.signal);
      return { ...file, mediaType: actual, ...(await this.blobs.write(attempt, bytes)) };
    } catch (error) {
      return { ...file, problem: this.problemOf(error) };
    }
  }

  private async download(url: string, signal: AbortSignal): Promise<Download> {
    for (const delay of RETRY_DELAYS_MS) {
      try {
        return await this.egress.download(url, signal);
      } catch (error) {
        if (!(error instanceof EgressError && error.kind === 'passing')) throw error;
        const { message, retryAfterMs = 0 } = error;
        if (retryAfterMs > LONGEST_WAIT_MS)
          throw new EgressError(
            `${message}, and asks for a wait of ${Math.round(retryAfterMs / 1000)} seconds`,
            'lasting',
          );
        await sleep(Math.max(delay, retryAfterMs), undefined, { signal });
      }
    }
    return this.egress.download(url, signal);
  }

  private problemOf(error: unknown): string {
    if (error instanceof DocumentError || error instanceof FileFault) return error.message;
    if (!(error instanceof EgressError)) throw error;
    return error.kind === 'too-large'
      ? `File exceeds maximum size of ${this.settings.maxFileBytes} bytes. Split it.`
      : `A2A file.uri fetch failed: ${error.message}.`;
  }
}

function refuseIfForbidden(mediaType: string): void {
  try {
    checkLabels({ mediaType });
  } catch (error) {
    if (hasCode(error, 'forbidden')) throw error;
  }
}

/** Servers put these two on all their text, whatever it is in. */
function withoutDefaultCharset(mediaType: string | undefined): string | undefined {
  return /^(utf-8|iso-8859-1)$/i.test(charsetOf(mediaType) ?? '') ? mediaType!.split(';')[0] : mediaType;
}

/** The last segment of a URL's path, if it looks like a file's name and not like a script that serves files. */
function nameIn(url: string): string | undefined {
  const segment = new URL(url).pathname.split('/').at(-1)!;
  return /\.\w+$/.test(segment) && !/\.(php|aspx?|ashx|jsp|cgi|do)$/i.test(segment) ? unescape(segment) : undefined;
}
