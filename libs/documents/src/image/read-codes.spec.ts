import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { prepareZXingModule, writeBarcode } from 'zxing-wasm/writer';
import { closeDocuments } from '..';
import { redact } from '../../test/redact';
import { toRaster } from './raster';
import { readCodes } from './read-codes';

prepareZXingModule({ overrides: { wasmBinary: readFileSync(require.resolve('zxing-wasm/writer/zxing_writer.wasm')) } });
afterAll(closeDocuments);

async function codeOf(format, text: string): Promise<Buffer> {
  const { image } = await writeBarcode(text, { format, scale: 3 });
  const margin = { top: 30, bottom: 30, left: 30, right: 30, background: '#fff' };
  return sharp(Buffer.from(await image!.arrayBuffer()))
    .extend(margin)
    .png()
    .toBuffer();
}
const textsIn = async (bytes: Buffer) => (await readCodes(await toRaster(sharp(bytes)))).map(({ text }) => text);

it.each([
  ['QRCode', 'mailto:vic@example.com', false],
  ['PDF417', '@\n\x1e\rANSI 636000090002DLDCSPRESCOTT', false],
  ['QRCode', 'part 7', true],
])('a %s of %j stays: %s', async (format, text, stays) => {
  const picture = await codeOf(format, text);
  expect(await textsIn(picture)).toEqual([text]);
  expect(await textsIn((await redact('a.png', picture)).bytes)).toEqual(stays ? [text] : []);
});

it('paints a picture over whole where pictures are to be removed', async () => {
  const { bytes, removed } = await redact('a.png', await codeOf('QRCode', 'part 7'), { pictures: 'remove' });
  expect([(await sharp(bytes).stats()).channels[0]!.max, removed]).toEqual([0, ['pictures']]);
});
