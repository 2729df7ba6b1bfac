// The benchmark's files. Those of text take a size in characters, the others a number of pages or of pages' pixels.
import { randomFillSync } from 'node:crypto';
import { PDFDocument, StandardFonts } from '@cantoo/pdf-lib';
import { escapeUTF8 } from 'entities';
import sharp from 'sharp';
import { PdfiumDocument } from '../../libs/documents/src/pdf/pdfium';
import * as office from '../../libs/documents/test/office-files';
import { paragraph, record, upTo } from './prose';

const joined = (size, make, separator = '\n') => [...upTo(size, make)].join(separator);
const element = ([name, value]) => `<${name}>${escapeUTF8(String(value))}</${name}>`;

export async function textPdf(pages: number) {
  const document = await PDFDocument.create();
  const font = await document.embedFont(StandardFonts.TimesRoman);
  for (let count = 0; count < pages; count++) {
    const lines = [...upTo(2600, paragraph)].map((text) => text.replace(/(.{1,92})(?: |$)/g, '$1\n'));
    document.addPage().drawText(lines.join('\n'), { font, size: 11, lineHeight: 15, x: 70, y: 770 });
  }
  return Buffer.from(await document.save());
}

/** An A4 page at 200 dpi, or with `fineness` times the pixels. Grain makes it as hard to compress as a real scan. */
async function scan(grain = 0, fineness = 1) {
  const [width, height] = [1654, 2339].map((pixels) => Math.round(pixels * Math.sqrt(fineness)));
  const { data, ...raw } = await PdfiumDocument.use(await textPdf(1), undefined, (document) =>
    document.page(0, (page) => page.render(width, height, grain ? 3 : 1)),
  );
  const noise = randomFillSync(Buffer.alloc(grain && data.length));
  noise.forEach((random, at) => (data[at] = Math.max(0, data[at] - (random % grain))));
  return sharp(data, { raw });
}

async function jpeg(grain = 0, fineness = 1) {
  return (await scan(grain, fineness)).jpeg(grain ? { quality: 100, chromaSubsampling: '4:4:4' } : {}).toBuffer();
}

async function scannedPdf(pages: number, grain = 0) {
  const document = await PDFDocument.create();
  for (let count = 0; count < pages; count++) {
    const page = document.addPage();
    page.drawImage(await document.embedJpg(new Uint8Array(await jpeg(grain))), page.getSize());
  }
  return Buffer.from(await document.save());
}

async function tiff(pages: number, grain = 0) {
  const images = [];
  while (images.length < pages) images.push(await (await scan(grain)).png().toBuffer());
  return sharp(pages > 1 ? images : images[0], pages > 1 ? { join: { animated: true } } : {})
    .tiff({ compression: 'deflate' })
    .toBuffer();
}

function xlsx(size: number) {
  const strings = new Map<string, number>();
  const cell = (value) => {
    if (typeof value === 'number') return `<c><v>${value}</v></c>`;
    if (!strings.has(value)) strings.set(value, strings.size);
    return `<c t="s"><v>${strings.get(value)}</v></c>`;
  };
  const header = Object.keys(record()).map(cell).join('');
  const rows = [...upTo(size, () => Object.values(record()).map(cell).join(''))];
  const items = [...strings.keys()].map((text) => `<si>${element(['t', text])}</si>`).join('');
  const shared = { kind: 'sharedStrings', target: 'xl/sharedStrings.xml', content: office.excelPart('sst', items) };
  const sheet = `<sheetData><row>${[header].concat(rows).join('</row><row>')}</row></sheetData>`;
  return office.makeXlsx({ Orders: sheet }, { links: { shared } });
}

async function scanLinks(folder: string, pages: number, grain: number) {
  const links: office.Links = {};
  for (let page = 1; page <= pages; page++) {
    const content = await (await scan(grain)).png().toBuffer();
    links[`picture${page}`] = { kind: 'image', target: `${folder}/media/image${page}.png`, content };
  }
  return links;
}

/** Its quotation marks make the text take two bytes a character in memory. */
function logLine() {
  const { name, email, phone, street, sku, note } = record();
  return `Order ${sku} for ${name} <${email}>, ${phone}, goes to ${street}: “${note}”`;
}

const wordParagraph = () => office.paragraph(office.run(escapeUTF8(paragraph())));
const slide = () => `<p:sp><p:txBody><a:p><a:r><a:t>${escapeUTF8(paragraph())}</a:t></a:r></a:p></p:txBody></p:sp>`;

export const FILES = {
  'text.pdf': textPdf,
  'scan.pdf': scannedPdf,
  'scan.tiff': tiff,
  'scan.png': async (fineness, grain) => (await scan(grain, fineness)).png().toBuffer(),
  'scan.jpg': (fineness, grain) => jpeg(grain, fineness),
  'scan.webp': async () => (await scan()).webp().toBuffer(),
  'scan.gif': async () => (await scan()).gif().toBuffer(),
  'scan.docx': async (pages, grain = 0) => office.makeDocx(wordParagraph(), await scanLinks('word', pages, grain)),
  'scan.pptx': async (pages, grain = 0) => office.makePptx([slide()], await scanLinks('ppt', pages, grain)),
  'prose.docx': (size) => office.makeDocx(joined(size, wordParagraph)),
  'records.xlsx': xlsx,
  'prose.pptx': (size) => office.makePptx([...upTo(size, slide)]),
  'prose.txt': (size) => joined(size, paragraph, '\n\n'),
  'records.txt': (size) => joined(size, logLine),
  'prose.md': (size) => joined(size, () => `## Notes\n\n**Summary:** ${paragraph()}`, '\n\n'),
  'records.csv': (size) =>
    `${Object.keys(record()).join()}\n${joined(size, () => `"${Object.values(record()).join('","')}"`)}`,
  'records.json': (size) => `[${joined(size, () => JSON.stringify(record()), ',\n')}]`,
  'records.xml': (size) =>
    `<orders>${joined(size, () => `<order>${Object.entries(record()).map(element).join('')}</order>`)}</orders>`,
  'prose.dita': (size) => `<topic id="notes"><body>${joined(size, () => element(['p', paragraph()]))}</body></topic>`,
};
