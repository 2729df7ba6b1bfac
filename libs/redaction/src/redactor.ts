import type { DocumentEntity, DocumentInput, RedactedDocument, Spot } from '@blotter/documents';
import type { Content, Entity, MatchRule, RedactedEntity, Remembered, Span } from '@blotter/pii';
import type { ReviewedPolicy } from './added-terms';
import type { Tokens } from './token-file';

export interface RedactorSetup {
  policy: ReviewedPolicy;
  /** Decides which token a value gets. */
  key: Uint8Array;
  /** Earlier text of the task. A value found there is found again wherever it stands. */
  earlier: Content[];
  /** What the sender's earlier messages in the context were found to hold. */
  remembered: Remembered[];
}

export interface ContentsInput {
  contents: Content[];
  /** For each of the contents, the occurrences to leave as they are. */
  spared: (Spot[] | undefined)[];
}

export interface MatchInput {
  rules: MatchRule[];
  texts: string[];
}

export interface FileInput extends DocumentInput {
  password?: string;
  spared?: Spot[];
  /** How many characters to give on each side of a finding. */
  surroundings?: number;
}

export interface FileReport {
  /** CSV, with a row for each replacement. */
  report: string;
  /** How many replacements came after its last row, if any. */
  unreported?: number;
}

export type OnProgress = (done: number, total: number) => void;

/** Finds and replaces personal data for one message, and remembers across its parts what it has found. */
export interface Redactor {
  detect(input: ContentsInput): Promise<Entity[][]>;
  redact(input: ContentsInput): Promise<{ content: Content; entities: RedactedEntity[] }[]>;
  detectFile(file: FileInput, onProgress?: OnProgress): Promise<DocumentEntity[]>;
  redactFile(file: FileInput, onProgress?: OnProgress): Promise<RedactedDocument & FileReport>;
  /** For each rule and each text: where it matches. */
  match(input: MatchInput): Promise<Span[][][]>;
  /** The names in the policy's `fields` and `subject` that nothing has matched so far. */
  unmatchedFields(): Promise<string[]>;
  /** What it has found for sure, for the sender's next messages. */
  memory(): Promise<Remembered[]>;
  /** The tokens given out since the last call, with their values. Many come as a token file, a piece at each call. */
  takeTokens(): Promise<Tokens | Buffer>;
}

/** Something about the input that no retry will cure. The message holds none of the input. */
export class FileFault extends Error {
  override readonly name = 'FileFault';

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
