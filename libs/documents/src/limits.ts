export interface Limits {
  /** Bytes that a file's compressed parts may unpack to, all together. */
  unpackedBytes: number;
  /** Pixels in one picture, or in one page or frame of it. */
  pixels: number;
  /** Pages of a PDF or TIFF, or frames of an animation. */
  pages: number;
  /** Parts of an Office file. */
  parts: number;
  /** Levels of files inside files. */
  depth: number;
  /** Levels of JSON values or XML elements. */
  nesting: number;
}

export const DEFAULT_LIMITS: Readonly<Limits> = {
  unpackedBytes: 600_000_000,
  pixels: 64_000_000,
  pages: 10_000,
  parts: 20_000,
  depth: 4,
  nesting: 256,
};
