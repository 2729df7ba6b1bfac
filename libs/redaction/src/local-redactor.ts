import {
  createReplacer,
  createScanner,
  detectContents,
  redactContents,
  type Content,
  type Replacer,
  type Scanner,
} from '@blotter/pii';
import type { FileInput, OnProgress, Redactor, RedactorSetup } from './redactor';

/** Does the work on the calling thread. */
export class LocalRedactor implements Redactor {
  private readonly scanner: Scanner;
  private readonly replacer: Replacer;
  private tokensTaken = 0;

  constructor({ policy, key, earlier }: RedactorSetup) {
    this.scanner = createScanner(policy);
    this.replacer = createReplacer(policy, key);
    if (earlier.length > 0) detectContents(earlier, this.scanner);
  }

  detect(contents: Content[]) {
    return Promise.resolve(detectContents(contents, this.scanner));
  }

  redact(contents: Content[]) {
    return Promise.resolve(redactContents(contents, this.scanner, this.replacer));
  }

  async detectFile({ password, ...file }: FileInput, onProgress?: OnProgress) {
    const { detectDocument } = await import('@blotter/documents');
    return detectDocument(file, { scanner: this.scanner, password, onProgress });
  }

  async redactFile({ password, ...file }: FileInput, onProgress?: OnProgress) {
    const { redactDocument } = await import('@blotter/documents');
    return redactDocument(file, { scanner: this.scanner, replacer: this.replacer, password, onProgress });
  }

  takeTokens() {
    const fresh = [...this.replacer.tokens].slice(this.tokensTaken);
    this.tokensTaken += fresh.length;
    return Promise.resolve(Object.fromEntries(fresh));
  }
}
