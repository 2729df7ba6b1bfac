const START_OF_SCAN = 0xda;
const END_OF_IMAGE = 0xd9;
const COMMENT = 0xfe;
/** The one application segment that decoding needs: it says how the colours are stored. */
const ADOBE = 0xee;

/** A JPEG without its EXIF, XMP, thumbnails, comments and trailing bytes. Its pixels are not touched. */
export function withoutJpegMetadata(bytes: Buffer): Buffer {
  const kept = [bytes.subarray(0, 2)];
  for (let at = bytes.indexOf(0xff, 2); at >= 0 && at + 4 <= bytes.length; at = bytes.indexOf(0xff, at)) {
    const marker = bytes[at + 1]!;
    if (marker === END_OF_IMAGE) break;
    let end = marker === 0xff ? at + 1 : at + 2 + bytes.readUInt16BE(at + 2);
    if (marker === START_OF_SCAN) end = scanEnd(bytes, end);
    const isMetadata = marker === COMMENT || (marker >> 4 === 0xe && marker !== ADOBE);
    if (!isMetadata) kept.push(bytes.subarray(at, end));
    at = end;
  }
  return Buffer.concat([...kept, Buffer.of(0xff, END_OF_IMAGE)]);
}

/** Within a scan, 0xFF is followed only by zero or by a restart marker. */
function scanEnd(bytes: Buffer, from: number): number {
  for (let at = bytes.indexOf(0xff, from); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const next = bytes[at + 1] ?? 0;
    if (next !== 0 && next >> 3 !== 0x1a) return at;
  }
  return bytes.length;
}
