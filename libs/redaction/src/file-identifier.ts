import { Settings } from '@blotter/config';
import type { DocumentInput } from '@blotter/documents';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Sandboxes } from './sandboxes';

/** Judges a file's type in a child process, since that means parsing a stranger's ZIP and XML. */
@Injectable()
export class FileIdentifier implements OnApplicationShutdown {
  private readonly sandboxes: Sandboxes;

  constructor(settings: Settings) {
    this.sandboxes = new Sandboxes(1, settings.maxFileMemoryBytes);
  }

  /** Throws a `FileFault` if the file will not be accepted. */
  mediaTypeOf(input: DocumentInput, organizationId: string, signal: AbortSignal): Promise<string> {
    return this.sandboxes.lend(
      organizationId,
      signal,
      (current) => current().call({ method: 'identifyFile', input }, input.bytes.length) as Promise<string>,
    );
  }

  onApplicationShutdown(): void {
    this.sandboxes.close();
  }
}
