import { deflateSync } from 'node:zlib';
import { packBilevel, type Raster } from './raster.js';

const SHORT = 3;
const LONG = 4;
const RATIONAL = 5;
const X_RESOLUTION = 282;
const Y_RESOLUTION = 283;

/** How much finer the first page is across than down. A fax often has half as many lines an inch as dots. */
export function resolutionRatio(bytes: Buffer): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const little = bytes.toString('latin1', 0, 2) === 'II';
  if (view.getUint16(2, little) !== 42) return 1;
  const directory = view.getUint32(4, little);
  const resolutions = new Map<number, number>();
  for (let index = 0; index < view.getUint16(directory, little); index++) {
    const entry = directory + 2 + index * 12;
    const tag = view.getUint16(entry, little);
    if (tag !== X_RESOLUTION && tag !== Y_RESOLUTION) continue;
    const at = view.getUint32(entry + 8, little);
    resolutions.set(tag, view.getUint32(at, little) / view.getUint32(at + 4, little));
  }
  const ratio = resolutions.get(X_RESOLUTION)! / resolutions.get(Y_RESOLUTION)!;
  return ratio > 0 && Number.isFinite(ratio) ? ratio : 1;
}

/** Writes a TIFF page by page. sharp can write several pages only if all have one size and are in memory at once. */
export class TiffWriter {
  private readonly chunks = [Buffer.from('II*\0\0\0\0\0', 'latin1')];
  private length = 8;
  /** The four bytes that must point at the next page. */
  private link = this.chunks[0]!.subarray(4);

  addPage(page: Raster, xDpi: number, yDpi: number): void {
    const { width, height, channels } = page;
    const bits = packBilevel(page);
    const strip = deflateSync(bits ?? page.data, { level: 3 });
    const stripAt = this.append(strip);
    const rational = (dpi: number) => this.append(Buffer.from(Uint32Array.of(Math.round(dpi * 100), 100).buffer));
    const depth = channels > 1 ? this.append(Buffer.from(new Uint16Array(channels).fill(8).buffer)) : bits ? 1 : 8;
    const tags: Array<[tag: number, type: number, value: number, count?: number]> = [
      [256, LONG, width],
      [257, LONG, height],
      [258, SHORT, depth, channels],
      [259, SHORT, 8], // Deflate
      [262, SHORT, channels > 1 ? 2 : 1], // RGB, or grey with black as zero
      [273, LONG, stripAt],
      [277, SHORT, channels],
      [278, LONG, height],
      [279, LONG, strip.length],
      [X_RESOLUTION, RATIONAL, rational(xDpi)],
      [Y_RESOLUTION, RATIONAL, rational(yDpi)],
      [296, SHORT, 2], // Inches
    ];
    if (channels === 4) tags.push([338, SHORT, 2]); // The fourth sample is alpha

    const directory = Buffer.alloc(2 + tags.length * 12 + 4);
    let at = directory.writeUInt16LE(tags.length);
    for (const [tag, type, value, count = 1] of tags) {
      at = directory.writeUInt16LE(type, directory.writeUInt16LE(tag, at));
      at = directory.writeUInt32LE(value, directory.writeUInt32LE(count, at));
    }
    this.link.writeUInt32LE(this.append(directory));
    this.link = directory.subarray(at);
  }

  finish(): Buffer {
    return Buffer.concat(this.chunks);
  }

  /** Returns the chunk's offset, which must be even. */
  private append(chunk: Buffer<ArrayBuffer>): number {
    const at = this.length;
    this.chunks.push(chunk, Buffer.alloc(chunk.length % 2));
    this.length += chunk.length + (chunk.length % 2);
    return at;
  }
}
