import { createHash } from 'node:crypto';
import sharp from 'sharp';
import { KEPT, pictureOf, pictureOfPage, wordsIn } from '../../test/pictures';
import { redact } from '../../test/redact';
import { closeDocuments } from '..';
import { toInk } from './ink';
import { toRaster, toSharp } from './raster';
import { resolutionRatio, TiffWriter } from './tiff';

const card = () => pictureOf('Victor Prescott', KEPT, 'SSN 349-48-8836');

async function expectRedacted(image: Buffer, page = 0): Promise<void> {
  const words = await wordsIn(image, page);
  expect(words).toContain(KEPT);
  expect(words).not.toMatch(/Prescott|8836/);
}

afterAll(closeDocuments);

describe('images', () => {
  it.each(['png', 'jpeg', 'tiff', 'webp', 'gif'] as const)(
    'paints over values in %s and drops all but the pixels',
    async (format) => {
      const image = await (
        await card()
      )
        .withExif({ IFD0: { Artist: 'Naomi Eastwick' } })
        .toFormat(format)
        .toBuffer();
      const { bytes, counts } = await redact(`a.${format}`, Buffer.concat([image, Buffer.from('Naomi Eastwick')]));
      expect(counts).toEqual({ PERSON: 1, US_SSN: 1 });
      expect(bytes.includes('Eastwick')).toBe(false);
      expect(await sharp(bytes).metadata()).toMatchObject({ format, width: 900, height: 300 });
      await expectRedacted(bytes);
    },
  );

  it.each([90, 180, 270, 8, -20])('reads text that is turned by %d degrees', async (angle) => {
    const { bytes } = await redact('a.png', await (await card()).rotate(angle, { background: '#fff' }).toBuffer());
    await expectRedacted(await sharp(bytes).rotate(-angle, { background: '#fff' }).toBuffer());
  });

  it('reads small light text on a dark ground', async () => {
    const { counts } = await redact('a.png', await (await card()).resize(300).negate().toBuffer());
    expect(counts).toEqual({ PERSON: 1, US_SSN: 1 });
  });

  it.each([
    ['a white button on a dark page', 0.1, 1],
    ['a white field on a grey page', 0.78, 1],
    ['a dark button on a white page', 1, 0.3],
  ])('reads text in %s', async (_, page, panel) => {
    const inkOn = (shade: number) => `${shade < 0.5 ? 1 : 0} g`;
    const picture = await pictureOfPage(`${page} g 0 0 300 100 re f ${panel} g 150 36 56 14 re f
      ${inkOn(page)} BT /F 8 Tf 10 80 Td (${KEPT}) Tj 0 -20 Td (Assigned to) Tj ET
      ${inkOn(panel)} BT /F 6 Tf 157 41 Td (Victor Prescott) Tj ET`);
    expect((await redact('a.png', await picture.toBuffer())).counts).toEqual({ PERSON: 1 });
  });

  it('reads text that lies half in a shadow', async () => {
    const page = await toRaster((await card()).toColourspace('b-w'));
    page.data.forEach((shade, at) => (page.data[at] = shade * Math.min(1, 0.25 + (at % page.width) / 400)));
    expect((await redact('a.png', await toSharp(page).png().toBuffer())).counts).toEqual({ PERSON: 1, US_SSN: 1 });
  });

  it('takes the grain of a photograph for blank paper, and still reads the text on it', async () => {
    const page = await toRaster((await card()).toColourspace('b-w'));
    const grain = (at: number) => createHash('md5').update(String(at)).digest()[0]! / 3;
    page.data.forEach((shade, at) => (page.data[at] = shade * 0.65 + grain(at)));
    const { data } = await toInk({ ...page, data: Buffer.from(page.data) });
    expect(data.filter((shade) => shade < 230).length / data.length).toBeLessThan(0.1);
    expect((await redact('a.png', await toSharp(page).png().toBuffer())).counts).toEqual({ PERSON: 1, US_SSN: 1 });
  });

  it('reads a picture that is wider than the engine takes', async () => {
    const name = await (
      await pictureOf('Victor Prescott')
    )
      .extract({ left: 0, top: 50, width: 400, height: 60 })
      .toBuffer();
    const banner = sharp({ create: { width: 17_000, height: 60, channels: 3, background: '#fff' } });
    const image = await banner
      .composite([0, 16_600].map((left) => ({ input: name, left, top: 0 })))
      .png()
      .toBuffer();
    expect((await redact('a.png', image)).counts).toEqual({ PERSON: 2 });
  });

  it('reads text that is all but transparent', async () => {
    const { counts } = await redact('a.png', await (await card()).ensureAlpha(0.05).toBuffer());
    expect(counts).toEqual({ PERSON: 1, US_SSN: 1 });
  });

  it('clears the colour under transparent pixels', async () => {
    const { bytes } = await redact('a.png', await (await card()).ensureAlpha(0).toBuffer());
    expect((await sharp(bytes).raw().toBuffer()).some(Boolean)).toBe(false);
  });

  it.each(['gif', 'webp'] as const)('redacts every frame of an animated %s', async (format) => {
    const frames = [await (await pictureOf(KEPT)).toBuffer(), await (await card()).toBuffer()];
    const image = await sharp(frames, { join: { animated: true } })
      .toFormat(format, { delay: [100, 700] })
      .toBuffer();
    const { bytes } = await redact(`a.${format}`, image);
    expect(await sharp(bytes).metadata()).toMatchObject({ pages: 2, delay: [100, 700] });
    await expectRedacted(bytes, 1);
  });

  it('keeps the pages of a TIFF, their sizes and their resolution', async () => {
    const tiff = new TiffWriter();
    tiff.addPage(await toRaster((await pictureOf(KEPT)).resize(600)), 204, 98);
    tiff.addPage(await toRaster((await card()).threshold().toColourspace('b-w')), 204, 98);
    const { bytes } = await redact('a.tif', tiff.finish());
    expect(await sharp(bytes, { page: 1 }).metadata()).toMatchObject({
      pages: 2,
      width: 900,
      density: 204,
      bitsPerSample: 1,
    });
    expect(resolutionRatio(bytes)).toBeCloseTo(204 / 98);
    await expectRedacted(bytes, 1);
  });

  it('redacts a picture in a data URI', async () => {
    const source = `![card](data:image/png;base64,${(await (await card()).toBuffer()).toString('base64')})`;
    const result = (await redact('a.md', source)).bytes.toString();
    await expectRedacted(Buffer.from(/,(.+)\)$/.exec(result)![1]!, 'base64'));
  });

  it('refuses an image that is cut short, mislabelled or too large', async () => {
    const png = await (await card()).toBuffer();
    await expect(redact('a.png', png.subarray(0, png.length / 2))).rejects.toMatchObject({ code: 'corrupt' });
    await expect(redact('a.pdf', png)).rejects.toThrow('its name says PDF, but its content is PNG');
    await expect(redact('a.png', png, { limits: { pixels: 1000 } })).rejects.toThrow('1,000 pixels');
  });
});
