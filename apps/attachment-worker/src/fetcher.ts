import { Slots } from '@blotter/async';
import { Blobs } from '@blotter/blobs';
import { Settings } from '@blotter/config';
import { checkLabels, DocumentError, identifyDocument } from '@blotter/documents';
import { Egress, EgressError, type Download } from '@blotter/egress';
import { hasCode } from '@blotter/errors';
import { withoutQuery, type FilePart } from '@blotter/tasks';
import type { Attempt } from '@blotter/work';
import { Injectable } from '@nestjs/common';
import { unescape } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_DELAYS_MS = [500, 2000, 5000];
// Enough that one slow server does not let the other URLs expire, and few enough to bound memory.
const FILES_AT_ONCE = 2;

/** Brings a message's files into the store. A file that is refused gets its cause, and the others go on. */
@Injectable()
export class Fetcher {
  constructor(
    private readonly egress: Egress,
    private readonly blobs: Blobs,
    private readonly settings: Settings,
  ) {}

  async fetchFiles(attempt: Attempt): Promise<void> {
    const { content, unfetched } = attempt.task;
    const { parts } = content.history.find(({ version }) => version === unfetched[0])!.message;
    const slots = new Slots(FILES_AT_ONCE);
    const files = await Promise.all(
      parts.flatMap((part) => (part.kind === 'file' ? slots.run(() => this.bringIn(attempt, part)) : [])),
    );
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
      const type = await identifyDocument({ bytes, name: file.name, mediaType: part.mediaType ?? mediaType });
      return { ...file, mediaType: type.mediaType, ...(await this.blobs.write(attempt, bytes)) };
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
        await sleep(delay, undefined, { signal });
      }
    }
    return this.egress.download(url, signal);
  }

  private problemOf(error: unknown): string {
    if (error instanceof DocumentError) return error.message;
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

/** The last segment of a URL's path, if it looks like a file's name and not like a script that serves files. */
function nameIn(url: string): string | undefined {
  const segment = new URL(url).pathname.split('/').at(-1)!;
  return /\.\w+$/.test(segment) && !/\.(php|aspx?|ashx|jsp|cgi|do)$/i.test(segment) ? unescape(segment) : undefined;
}
