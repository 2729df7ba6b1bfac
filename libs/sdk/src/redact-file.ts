import { createTools, REPORT_HEADING, reportLines, reportRows, type RedactOptions, type Replaced } from '@blotter/pii';

export interface RedactFileOptions extends RedactOptions {
  /** The file's name, whose extension helps to tell its format. */
  name?: string;
  mediaType?: string;
  /** For a PDF that needs one. */
  password?: string;
}

export interface FileRedaction {
  bytes: Buffer;
  /** The name, without the personal data that it held. */
  name: string;
  mediaType: string;
  /** Replacements by type. */
  counts: Record<string, number>;
  /** The kinds of content that were left out. */
  removed: string[];
  /** CSV with a row for each replacement, and no value. */
  report: string;
  /** Each token with its original value, for `restore`. As sensitive as the original file. */
  tokens: Record<string, string>;
  /** The names in the policy's `fields` and `subject` that match nothing in the file. */
  unmatchedFields: string[];
}

let running = 0;

/** Gives a file in the same format without its personal data. It rejects a file that cannot be inspected. */
export async function redactFile(
  bytes: Uint8Array,
  { name, mediaType, password, ...options }: RedactFileOptions = {},
): Promise<FileRedaction> {
  if (!(bytes instanceof Uint8Array)) throw new TypeError("bytes must be the file's content, as a Buffer");
  const { policy, scanner, replacer } = createTools(options);
  const { closeDocuments, pictureOptionsOf, redactDocument } = await import('@blotter/documents');
  const replaced: Replaced[] = [];
  running++;
  try {
    const result = await redactDocument(
      { bytes: Buffer.from(bytes), name, mediaType, takesActive: true },
      {
        scanner,
        replacer,
        password,
        rasterize: policy.rasterize,
        ...pictureOptionsOf(policy),
        onReplace: (each) => replaced.push(each),
      },
    );
    return {
      ...result,
      tokens: Object.fromEntries(replacer.tokens),
      unmatchedFields: scanner.unmatchedFields(),
      report: REPORT_HEADING + reportLines(result.name, reportRows(replaced, scanner)),
    };
  } finally {
    // The thread that reads pictures would keep the caller's process alive.
    if (--running === 0) await closeDocuments();
  }
}
