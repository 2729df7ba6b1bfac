import { createScanner } from '@blotter/pii';
import sharp from 'sharp';
import { pageOf, scanOf } from '../../test/foreign-pages';
import { makeDocx, paragraph, run } from '../../test/office-files';
import { pictureOf, portrait, wordsIn } from '../../test/pictures';
import { redact } from '../../test/redact';
import { closeDocuments, pictureOptionsOf } from '..';
import { builtFile } from './built-files';

afterAll(closeDocuments);

describe('a face', () => {
  const isBlack = async (image: Buffer, left: number, top: number) =>
    !(await sharp(image).extract({ left, top, width: 20, height: 20 }).raw().toBuffer()).some(Boolean);

  it.each([0, 90])('is covered when turned by %d degrees, and the rest stays', async (degrees) => {
    const { bytes, removed } = await redact('a.png', await portrait().rotate(degrees).png().toBuffer());
    const upright = await sharp(bytes).rotate(-degrees).toBuffer();
    expect(removed).toContain('faces');
    expect([await isBlack(upright, 156, 178), await isBlack(upright, 0, 0)]).toEqual([true, false]);
  });

  it('stays where the policy keeps people', async () => {
    const options = pictureOptionsOf({ entities: { PERSON: 'keep' } });
    expect((await redact('a.png', await portrait().png().toBuffer(), options)).removed).toEqual([]);
  });
});

describe('writing that OCR cannot read', () => {
  const GREEK = [
    'Γεώργιος Παπαδόπουλος',
    'λάβαμε την αίτησή σας και θα την εξετάσουμε',
    'φυλάξετε όλες τις αποδείξεις',
  ];
  const ENGLISH = ['The roof repair is covered by the policy', 'and the papers have been signed by'];

  it('is refused where it fills a scan, unless the policy allows it', async () => {
    const scan = await scanOf(await pageOf(GREEK));
    await expect(redact('a.png', scan)).rejects.toMatchObject({ code: 'unreadable' });
    expect((await redact('a.png', scan, { unreadable: 'allow' })).removed).toEqual([]);
  });

  it('is covered where it is a short run', async () => {
    const { bytes, removed } = await redact('a.png', await scanOf(await pageOf([...ENGLISH, GREEK[0]!])));
    expect(removed).toEqual(['writing in pictures that could not be read']);
    expect(await wordsIn(bytes)).toBe(ENGLISH.join(' '));
  });
});

it.each([
  ['Password:', { PASSWORD: 1 }],
  ['The weather:', {}],
])('reads a picture of a value under the label "%s" of the text around it', async (label, expected) => {
  const content = await (await pictureOf('sunshine')).toBuffer();
  const file = await makeDocx(paragraph(run(label)), {
    a: { kind: 'image', target: 'word/media/image1.png', content },
  });
  expect((await redact('a.docx', file, { scanner: createScanner() })).counts).toEqual(expected);
});

it('names a model that is missing', () => {
  expect(() => builtFile('ocr/none.traineddata.gz')).toThrow(/dist\/ocr\/none.* is missing. Run `npm run build`/);
});
