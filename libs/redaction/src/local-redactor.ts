import { createReplacer, createScanner, detectContents, type Replacer, type TaskScanner } from '@blotter/pii';
import type { ContentsInput, FileInput, OnProgress, Redactor, RedactorSetup } from './redactor';
import { detectUnspared, redactUnspared } from './sparing';
import { TokenCollector } from './token-file';

// A list of findings is part of its task, which is loaded whole at each read.
const MAX_FINDINGS = 100_000;

/** Does the work on the calling thread. */
export class LocalRedactor implements Redactor {
  private readonly scanner: TaskScanner;
  private readonly replacer: Replacer;
  private readonly tokens = new TokenCollector();

  constructor({ policy, key, earlier, remembered }: RedactorSetup) {
    this.scanner = createScanner(policy, { remembered });
    this.replacer = createReplacer(policy, key, this.tokens);
    if (earlier.length > 0) detectContents(earlier, this.scanner);
  }

  detect(input: ContentsInput) {
    return Promise.resolve(detectUnspared(input, this.scanner));
  }

  redact(input: ContentsInput) {
    return Promise.resolve(redactUnspared(input, this.scanner, this.replacer));
  }

  async detectFile({ password, spared, surroundings, ...file }: FileInput, onProgress?: OnProgress) {
    const { detectDocument } = await loadDocuments();
    return detectDocument(file, {
      scanner: this.scanner,
      password,
      spared,
      surroundings,
      onProgress,
      maxFindings: MAX_FINDINGS,
    });
  }

  async redactFile({ password, spared, ...file }: FileInput, onProgress?: OnProgress) {
    const { redactDocument } = await loadDocuments();
    return redactDocument(file, { scanner: this.scanner, replacer: this.replacer, password, spared, onProgress });
  }

  memory() {
    return Promise.resolve(this.scanner.memory());
  }

  takeTokens() {
    return Promise.resolve(this.tokens.take());
  }
}

/** Only a sandbox is given files, so only it loads the formats. */
async function loadDocuments() {
  const documents = await import('@blotter/documents');
  documents.collectGarbageEarly();
  return documents;
}
