import {
  createReplacer,
  createScanner,
  detectContents,
  matchRules,
  REPORT_HEADING,
  reportLines,
  reportRows,
  type Replaced,
  type Replacer,
  type Scanner,
  type TaskScanner,
} from '@blotter/pii';
import type { Policy } from '@blotter/policy';
import { enforcingTerms } from './added-terms';
import type { ContentsInput, FileInput, MatchInput, OnProgress, Redactor, RedactorSetup } from './redactor';
import { detectUnspared, redactUnspared } from './sparing';
import { TokenCollector } from './token-file';

// A list of findings is part of its task, which is loaded whole at each read.
const MAX_FINDINGS = 100_000;
const MAX_REPORTED = 10_000;

/** Does the work on the calling thread. */
export class LocalRedactor implements Redactor {
  private readonly policy: Policy;
  private readonly taskScanner: TaskScanner;
  private readonly scanner: Scanner;
  private readonly replacer: Replacer;
  private readonly tokens = new TokenCollector();

  constructor({ policy, key, earlier, remembered }: RedactorSetup) {
    this.policy = policy;
    this.taskScanner = createScanner(policy, { remembered });
    this.scanner = enforcingTerms(this.taskScanner, policy);
    this.replacer = createReplacer(policy, key, this.tokens);
    if (earlier.length > 0) detectContents(earlier, this.taskScanner);
  }

  detect(input: ContentsInput) {
    return Promise.resolve(detectUnspared(input, this.scanner));
  }

  redact(input: ContentsInput) {
    return Promise.resolve(redactUnspared(input, this.scanner, this.replacer));
  }

  async detectFile({ password, spared, surroundings, ...file }: FileInput, onProgress?: OnProgress) {
    const { detectDocument, pictureOptionsOf } = await loadDocuments();
    return detectDocument(file, {
      scanner: this.scanner,
      password,
      spared,
      surroundings,
      ...pictureOptionsOf(this.policy),
      onProgress,
      maxFindings: MAX_FINDINGS,
    });
  }

  async redactFile({ password, spared, ...file }: FileInput, onProgress?: OnProgress) {
    const { redactDocument, pictureOptionsOf } = await loadDocuments();
    const { scanner, replacer, policy } = this;
    const replaced: Replaced[] = [];
    let unreported = 0;
    const result = await redactDocument(file, {
      scanner,
      replacer,
      password,
      spared,
      rasterize: policy.rasterize,
      ...pictureOptionsOf(policy),
      onProgress,
      onReplace: (each) => (replaced.length < MAX_REPORTED ? replaced.push(each) : unreported++),
    });
    const report = REPORT_HEADING + reportLines(result.name, reportRows(replaced, scanner));
    return { ...result, report, ...(unreported > 0 && { unreported }) };
  }

  match({ rules, texts }: MatchInput) {
    return Promise.resolve(matchRules(rules, texts));
  }

  unmatchedFields() {
    return Promise.resolve(this.taskScanner.unmatchedFields());
  }

  memory() {
    return Promise.resolve(this.taskScanner.memory());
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
