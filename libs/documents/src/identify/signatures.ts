const SIGNATURES = Object.entries({
  // Readers accept a few bytes before a PDF's header, but text that merely mentions one is no PDF.
  pdf: /^(?:[^]{0,1000}[\0\r\n]|\xef\xbb\xbf|\s*)%PDF-\d\.\d\s*(?:%|\d+ \d+ obj)|^%PDF-/,
  png: /^\x89PNG\r\n/,
  jpeg: /^\xff\xd8\xff/,
  tiff: /^(?:II[*+]\0|MM\0[*+])/,
  webp: /^RIFF[^]{4}WEBP/,
  gif: /^GIF8[79]a/,
  zip: /^PK\cC\cD/,
  compound: /^\xd0\xcf\cQ\xe0/,
  executable: /^(?:MZ[^]{0,62}\0|\x7fELF|[\xce\xcf]\xfa\xed\xfe|\xfe\xed\xfa[\xce\xcf]|\xca\xfe\xba\xbe|\0asm|dex\n0)/,
  gzip: /^[^ -~]\x8b[\b]/,
  heic: /^[^]{4}ftyp(?:hei[cxms]|hev[cx]|mif1|msf1)/,
  compressed: /^(?:BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\cZ|\(\xb5\/\xfd)/,
});

/** The kind of binary file that these bytes begin. */
export function signatureOf(bytes: Buffer): string | undefined {
  const head = bytes.toString('latin1', 0, 1100);
  return SIGNATURES.find(([, pattern]) => pattern.test(head))?.[0];
}
