import { Settings } from '@blotter/config';
import { Keyring } from '@blotter/crypto';
import type { Actor } from '@blotter/tasks';
import { Injectable } from '@nestjs/common';
import { timingSafeEqual } from 'node:crypto';

const LIFETIME_SECONDS = 15 * 60;

interface Link {
  taskId: string;
  blobId: string;
  /** Whom the link was made for, and so who is recorded as downloading. */
  holder: Actor;
  expires: string;
}

/** Short-lived download URLs that need no other credential. */
@Injectable()
export class FileLinks {
  constructor(
    private readonly keyring: Keyring,
    private readonly settings: Settings,
  ) {}

  mint(taskId: string, blobId: string, holder: Actor): string {
    const expires = String(Math.floor(Date.now() / 1000) + LIFETIME_SECONDS);
    const query = new URLSearchParams({ holder, expires, signature: this.sign({ taskId, blobId, holder, expires }) });
    return `${this.settings.publicUrl}/files/${taskId}/${blobId}?${query.toString()}`;
  }

  isValid(link: Link, signature: string): boolean {
    const [given, expected] = [Buffer.from(signature), Buffer.from(this.sign(link))];
    return (
      given.length === expected.length && timingSafeEqual(given, expected) && Number(link.expires) * 1000 > Date.now()
    );
  }

  private sign({ taskId, blobId, holder, expires }: Link): string {
    return this.keyring.derive('link', taskId, blobId, holder, expires).toString('base64url');
  }
}
