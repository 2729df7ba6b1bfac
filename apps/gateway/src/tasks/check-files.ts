import { checkLabels, DocumentError } from '@blotter/documents';
import { EgressError, type EgressRules } from '@blotter/egress';
import { BlotterError, invalid } from '@blotter/errors';
import type { Message } from '@blotter/tasks';

/** Refuses a file for what the request itself shows. Its content is judged when it is fetched. */
export function checkFiles({ parts }: Message, rules: EgressRules): void {
  parts.forEach((part, index) => {
    if (part.kind !== 'file') return;
    try {
      if (part.url !== undefined) rules.checkUrl(part.url, 'file');
      checkLabels(part);
    } catch (error) {
      if (error instanceof EgressError)
        throw invalid(`A2A file.uri fetch failed for message.parts[${index}]: ${error.message}.`);
      if (error instanceof DocumentError)
        throw new BlotterError('unsupported-content', `message.parts[${index}]: ${error.message}`);
      throw error;
    }
  });
}
