import type { Output } from './commands';
import type { Notes } from './content';
import type { ArtifactContent, TaskEvent } from './events';

// Tokens and notes are read without their artifact. They share its payload, which saves a row, only if that costs little.
const LIGHT_ARTIFACT_CHARS = 16_000;

/** The events for what a skill has put out. The results of a short text need not be measured. */
export function outputEvents(outputs: Output[], ofShortText: boolean): TaskEvent[] {
  const events: TaskEvent[] = [];
  let notes: Notes | undefined;
  let carrier: ArtifactContent | undefined;
  for (const output of outputs) {
    switch (output.kind) {
      case 'progress':
        events.push({ type: 'progress.reported', data: {}, content: { message: output.message } });
        break;
      case 'memory':
        events.push({ type: 'memory.saved', data: {}, content: { memory: output.memory } });
        break;
      case 'notes':
        notes = { ...notes, ...output.notes };
        break;
      case 'artifact': {
        const { artifact, tokens, tokenFile, facts } = output;
        const isLight = ofShortText || JSON.stringify(artifact).length <= LIGHT_ARTIFACT_CHARS;
        const content = isLight ? (carrier = { artifact, tokens, tokenFile }) : { artifact };
        if (!isLight && (tokenFile ?? Object.keys(tokens ?? {}).length > 0))
          events.push({ type: 'tokens.saved', data: {}, content: { tokens, tokenFile } });
        events.push({ type: 'artifact.added', data: facts, content });
      }
    }
  }
  if (notes && carrier) carrier.notes = notes;
  else if (notes) events.push({ type: 'notes.saved', data: {}, content: { notes } });
  return events;
}
