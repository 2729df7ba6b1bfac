import { Budget, Room } from '@blotter/async';
import { Settings } from '@blotter/config';
import { BlotterError } from '@blotter/errors';
import type { Caller } from '@blotter/identity';
import { Injectable } from '@nestjs/common';
import type { EventEmitter } from 'node:events';

const PATIENCE_MS = 20_000;

/** A caller during one call, with room for the content that the call reads. */
export interface Visitor extends Caller {
  room: Room;
}

/** What ends a call, with the event `close`. */
export type Connection = EventEmitter & { destroyed: boolean };

/**
 * Bounds the bytes that this gateway holds for its calls. Those that need more wait their organization's turn, and are
 * refused if it does not come in time. Bodies and reads are counted apart, since a call that holds a body may go on to read.
 */
@Injectable()
export class Memory {
  private readonly bodies: Budget;
  private readonly reads: Budget;

  constructor({ maxHeldBytes }: Settings) {
    this.bodies = Budget.ofBytes(maxHeldBytes);
    this.reads = Budget.ofBytes(maxHeldBytes);
  }

  visitor({ organizationId, principalId, scopes, confirm }: Caller, connection: Connection): Visitor {
    return { organizationId, principalId, scopes, confirm, room: this.roomForReads(organizationId, connection) };
  }

  roomForReads(organizationId: string, connection: Connection): Room {
    return roomFor(this.reads, organizationId, connection);
  }

  roomForBody(owner: string, connection: Connection): Room {
    return roomFor(this.bodies, owner, connection);
  }
}

/** Most calls never wait for room, so nothing is set up until one does. */
function roomFor(budget: Budget, owner: string, connection: Connection): Room {
  let waiting: AbortController | undefined;
  let timer: NodeJS.Timeout | undefined;
  const giveUp = () =>
    waiting?.abort(
      new BlotterError(
        'rate-limited',
        'This gateway is busy with large tasks. Retry in a moment; a send is safe to repeat with the same messageId.',
      ),
    );
  const close = () => {
    clearTimeout(timer);
    giveUp();
    room.close();
  };
  const room = new Room(budget, owner, () => {
    if (!waiting) connection.once('close', close);
    waiting = new AbortController();
    clearTimeout(timer);
    timer = setTimeout(giveUp, PATIENCE_MS);
    if (connection.destroyed) close();
    return waiting.signal;
  });
  return room;
}
