import type { Message, Part, TextPart } from '@blotter/tasks';

// The one whitespace character after a command belongs to it, so offsets count from there.
const COMMAND = /^\s*\/([a-z][a-z0-9-]{0,63})(?:\s|$)/i;

const firstText = ({ parts }: Message): TextPart | undefined => parts.find((part) => part.kind === 'text');

/** The word after the slash that begins a message's text, in lower case. It may name no skill. */
export const commandOf = (message: Message): string | undefined =>
  COMMAND.exec(firstText(message)?.text ?? '')?.[1]?.toLowerCase();

/** A part that held nothing but the command goes with it, unless it is the only part. */
export function withoutCommand(message: Message): Message {
  const first = firstText(message);
  const parts = message.parts.flatMap((part): Part[] => {
    if (part !== first) return [part];
    const text = first.text.replace(COMMAND, '');
    return text.trim() === '' && message.parts.length > 1 ? [] : [{ ...first, text }];
  });
  return { ...message, parts };
}
