import { chain, GENESIS, type EventBody } from '@blotter/event-store';

/** A stream's id, its latest version and that event's hash. */
export type Head = [stream: string, version: number, hash: string];

/** The history is not as it was written. The message names the first place where that shows. */
export class Tampering extends Error {
  override readonly name = 'Tampering';

  static at(stream: string, version: number, fault: string): Tampering {
    return new Tampering(`Event ${version} of ${stream} ${fault}.`);
  }
}

/** Follows one stream from its first event. */
export class ChainCheck {
  private version = 0;
  private hash = GENESIS;

  constructor(readonly stream: string) {}

  add(body: string, hash: string): EventBody {
    const version = this.version + 1;
    const event = parseOrNothing(body);
    if (event?.stream === this.stream && event.version > version)
      throw Tampering.at(this.stream, version, 'is missing');
    if (event?.stream !== this.stream || chain(this.hash, body) !== hash)
      throw Tampering.at(this.stream, version, 'does not match its hash');
    [this.version, this.hash] = [version, hash];
    return event;
  }

  /** The stream must end where its head says. */
  end([, version, hash]: Head): void {
    if (this.version < version)
      throw Tampering.at(
        this.stream,
        this.version + 1,
        this.version > 0 ? 'is missing: the stream was cut' : 'is missing: the stream was deleted',
      );
    if (this.version > version) throw Tampering.at(this.stream, version + 1, "is past its stream's head");
    if (this.hash !== hash)
      throw Tampering.at(this.stream, version, "does not match its stream's head: the stream was rewritten");
  }
}

export function parseOrNothing(body: string): EventBody | undefined {
  try {
    return JSON.parse(body) as EventBody;
  } catch {
    return undefined;
  }
}
