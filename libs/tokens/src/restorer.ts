import { canonicalToken, TOKEN_BEGINNING, WRITTEN_TOKEN } from './token';

export type LookUp = (token: string) => string | undefined;

/** More than a token can be, with every underscore escaped. */
const MAX_HELD = 140;

/** Restores a text that arrives in pieces, such as a language model's answer. */
export interface Restorer {
  /** The text that is now certain. An end that may be the start of a token is held back. */
  push(piece: string): string;
  /** What was still held back. */
  end(): string;
}

export function restorerOf(lookUp: LookUp): Restorer {
  let held = '';
  const release = (length: number) => {
    // What stays held is searched too, since it may show that the text before it is no token.
    const text = held.replace(WRITTEN_TOKEN, (written, at: number) =>
      at + written.length <= length ? (lookUp(canonicalToken(written)) ?? written) : written,
    );
    held = held.slice(length);
    return text.slice(0, text.length - held.length);
  };
  return {
    push(piece) {
      held += piece;
      const open = TOKEN_BEGINNING.exec(held.slice(-MAX_HELD))![0];
      return release(held.length - open.length);
    },
    end: () => release(held.length),
  };
}
