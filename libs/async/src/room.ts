import type { Budget, Release } from './budget';

/** Up to this, bytes are not counted: what bounds the calls or jobs under way bounds them too. */
export const FREE_BYTES = 64 * 1024;

/** One call's or job's part of a budget of bytes. It holds one loan at a time, so that no two can wait for each other. */
export class Room {
  /** For a read whose size the reader has already bounded or counted. */
  static readonly ALREADY_MADE: Pick<Room, 'take'> = { take: () => Promise.resolve() };

  private release?: Release;
  private closed = false;

  /** `patience` gives the signal that ends a wait. */
  constructor(
    private readonly budget: Budget,
    private readonly owner: string,
    private readonly patience?: () => AbortSignal,
  ) {}

  /** Gives back what it holds, and waits until the process can hold this much. */
  async take(bytes: number): Promise<void> {
    this.empty();
    if (bytes <= FREE_BYTES) return;
    const release = await this.budget.take(this.owner, bytes, this.patience?.());
    this.empty();
    this.release = release;
    if (this.closed) this.empty();
  }

  empty(): void {
    this.release?.();
    this.release = undefined;
  }

  /** Empties it for good: a loan that is granted later goes back at once. */
  close(): void {
    this.closed = true;
    this.empty();
  }
}
