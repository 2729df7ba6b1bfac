import { Room } from '@blotter/async';
import { EventStore, Heads, skipIfLost } from '@blotter/event-store';
import { isLive, payloadOf, type LiveTask } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';

export const MAX_NOTE_BYTES = 64 * 1024;
const RECALLED_TASKS = 32;
const RECALLED_BYTES = 256 * 1024;

interface Source {
  task: LiveTask;
  key?: Buffer;
}

/** A conversation's memory. Each note lives in the task that made it, and so is erased with that. */
@Injectable()
export class Notebook {
  constructor(
    private readonly store: EventStore,
    private readonly heads: Heads,
  ) {}

  /** The notes of a name that the sender's other messages in the context left, the latest first. */
  async recall(current: Source, name: string): Promise<unknown[]> {
    const { sender, message } = current.task.turns[0]!;
    let room = RECALLED_BYTES;
    const reads = [current, ...(await this.neighbours(current.task))].map(async (source) => {
      const pieces = source.task.content.notes
        .filter((note) => note.sender === sender && note.names.includes(name))
        .filter(({ turn }) => source !== current || turn !== message)
        .reverse()
        .filter(({ bytes }) => (room -= bytes) >= 0);
      const opened = await this.store.open({ ...source, pieces }, Room.ALREADY_MADE).catch(skipIfLost);
      return opened ? pieces.map((piece) => payloadOf(opened.content, piece).notes![name]) : [];
    });
    return (await Promise.all(reads)).flat();
  }

  private async neighbours({ id, turns, origin, content, joinsContext }: LiveTask): Promise<Source[]> {
    const { sender, message } = turns[0]!;
    if (message === 1 && !joinsContext) return [];
    const ids = await this.heads.latestOf(sender, origin.organizationId, content.contextId, RECALLED_TASKS + 1);
    const loads = ids.filter((other) => other !== id).map((other) => this.store.load(other).catch(skipIfLost));
    return (await Promise.all(loads)).flatMap((stored) =>
      stored && isLive(stored.task) ? { task: stored.task, key: stored.key } : [],
    );
  }
}
