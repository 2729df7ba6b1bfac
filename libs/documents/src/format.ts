import type { FieldPath } from '@blotter/pii';
import type { EditableText, Range } from './core/editable-text.js';
import type { Limits } from './limits.js';

export interface DocumentInput {
  bytes: Buffer;
  name?: string;
  /** Its `charset` says how text is encoded. */
  mediaType?: string;
  /** Takes web pages and scripts, which are otherwise refused unless they lie in mail or an archive. */
  takesActive?: boolean;
}

/** Where in a file a passage lies. Pages, rows, columns and lines count from 1. */
export interface Place {
  /** Its path in an archive, or its name as an attachment. Those of files inside it follow after a slash. */
  member?: string;
  /** In a mailbox. */
  message?: number;
  page?: number;
  sheet?: string;
  cell?: string;
  row?: number;
  column?: number;
  line?: number;
  /** A JSON Pointer, or a path of XML elements. */
  path?: string;
  /** A part of an Office file, or a kind of content such as `bookmark`. */
  part?: string;
}

/** A stretch of a text, to be read again: under labels of its own, or amid what stands around it elsewhere. */
export interface Rereading extends Range {
  contexts?: readonly string[];
  before?: string;
  after?: string;
}

export interface About {
  place?: Place;
  /** Labels that may name the text: a heading, a key, the cell to its left. Each is tried. */
  contexts?: readonly string[];
  /** A heading or a key, which is someone's data only if that is plain. */
  isHeading?: boolean;
  /** Text to read with it, such as the question that it answers. */
  before?: string;
  after?: string;
  /** Where it stands in its record. */
  field?: FieldPath;
  /** A number, which stays one if its replacement is one. */
  isNumber?: boolean;
  /** What these find is merged with what the whole text shows, so that a value counts once. */
  rereadings?: readonly Rereading[];
  /** A picture's few words, which are also read under each label that stands without a value in the file around it. */
  mayBeValue?: boolean;
  /** For ids and other machinery: searched for values found elsewhere, but not shown to the detector. */
  searchOnly?: boolean;
}

export interface RedactedMember {
  bytes: Buffer;
  mediaType: string;
  encoding?: string;
  /** Only where the format has changed. */
  extension?: string;
}

/** More letters than a name or two has. */
export const SHORT_RUN = 40;

export interface PictureOptions {
  /** Whether pictures are read, or painted over whole. */
  readonly pictures?: 'redact' | 'remove';
  /** What becomes of a file whose pictures hold mostly writing that cannot be read. */
  readonly unreadable?: 'refuse' | 'allow';
  readonly keepsFaces?: boolean;
}

/** What a format is given while it reads a file. */
export interface Job extends PictureOptions {
  readonly limits: Limits;
  readonly password?: string;
  readonly name?: string;
  /** Of a text format. */
  readonly encoding?: string;
  /** Whether the file lies inside another. */
  readonly embedded: boolean;
  /** Whether the file is our own result, being searched for what was found. */
  readonly readingBack?: boolean;
  /** Which PDF pages become pictures: only those that need it, every edited one, or all. */
  readonly rasterize: 'needed' | 'edited' | 'all';
  /** Lasts through every reading of one file, so that slow work need not be done twice. */
  readonly cache: Map<string, unknown>;
  /** Offers text to the detector. Its `edit` is called at most once, some time before the file is written. */
  inspect(text: EditableText, about?: About): void;
  /** Offers a file inside this one. Before this one is written, `put` gets it redacted, or nothing if it is unreadable. */
  embed(input: DocumentInput, place: Place, put: (redacted?: Buffer) => void): void;
  /** The same for a file of an archive or of mail, which may be a web page, and may come back in another format. */
  member(input: DocumentInput, place: Place, put: (redacted?: RedactedMember) => unknown): void;
  /** Counts letters that a picture shows and OCR cannot read, and those of the offered text that are only guesses. */
  unread(letters: number, guessed: number): void;
  /** Counts unpacked bytes against the limit. */
  unpacked(bytes: number): void;
  /** Reports a kind of content that the result leaves out. */
  readonly removed: (what: string) => void;
  progress(done: number, total: number): void;
}

export type Write = () => Buffer | Promise<Buffer>;

/** A format offers all of a file's text to the job, and returns the function that writes the edited file. */
export type Format = (bytes: Buffer, job: Job) => Write | Promise<Write>;
