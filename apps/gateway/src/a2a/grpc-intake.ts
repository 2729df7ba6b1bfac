import { Budget, type Room } from '@blotter/async';
import { ServerInterceptingCall, type Metadata, type ServerInterceptor, type StatusObject } from '@grpc/grpc-js';
import { EventEmitter } from 'node:events';
import type { Connection, Memory } from '../access/memory';

// A message's size shows only once it is read. So each organization has only a few read that have no room yet.
const UNMEASURED = { total: 12, share: 4 };

/** Leaves sends in the network while the gateway has no room for them. */
export class GrpcIntake {
  private readonly unmeasured = new Budget(UNMEASURED.total, UNMEASURED.share);
  private readonly sizes = new WeakMap<object, number>();
  private readonly rooms = new WeakMap<object, Room>();

  constructor(
    private readonly memory: Memory,
    private readonly ownerOf: (metadata: Metadata) => Promise<string>,
    private readonly statusOf: (error: unknown) => StatusObject,
  ) {}

  /** A decoder that notes the size of what it decodes. */
  measuring(decode: (bytes: Buffer) => object): (bytes: Buffer) => object {
    return (bytes) => {
      const request = decode(bytes);
      this.sizes.set(request, bytes.length);
      return request;
    };
  }

  readonly intercept: ServerInterceptor = ({ path }, call) => {
    if (!path.includes('/Send')) return new ServerInterceptingCall(call);
    const connection = new EndingCall();
    const refuse = (error: unknown) => call.sendStatus(this.statusOf(error));
    let room: Room;
    let measured: () => void;
    return new ServerInterceptingCall(call, {
      start: (next) =>
        next({
          onReceiveMetadata: (metadata, proceed) => {
            const waitInLine = async () => {
              const owner = await this.ownerOf(metadata);
              room = this.memory.roomForBody(owner, connection);
              connection.once('close', (measured = await this.unmeasured.take(owner, 1)));
              if (connection.destroyed) measured();
            };
            waitInLine().then(() => proceed(metadata), refuse);
          },
          onReceiveMessage: (request: object, proceed) => {
            this.rooms.set(request, room);
            room
              .take(this.sizes.get(request)!)
              .finally(measured)
              .then(() => proceed(request), refuse);
          },
          onCancel: () => connection.end(),
        }),
    });
  };

  /** Lets go of a send that has been acted on. The library holds its request until the call ends. */
  forget(request: { message?: unknown }): void {
    request.message = undefined;
    this.rooms.get(request)?.close();
  }
}

/** The library reports the end of every call as a cancel. */
export class EndingCall extends EventEmitter implements Connection {
  destroyed = false;

  end(): void {
    this.destroyed = true;
    this.emit('close');
  }
}
