import { posix } from 'node:path';
import {
  CONTENT_TYPES,
  readRelationships,
  relationshipsName,
  writeContentTypes,
  writeRelationships,
} from '../src/office/package-index';
import { writeZip, ZipArchive } from '../src/office/zip';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = 'application/vnd.openxmlformats-officedocument';
export const NAMESPACES = `xmlns:r="${RELATIONSHIPS}" xmlns:a="${SCHEMAS}/drawingml/2006/main"`;

/** A part, or with no content an outside address. The id of its relationship is its key. */
export interface PartSpec {
  kind: string;
  target: string;
  content?: string | Buffer;
  contentType?: string;
  links?: Links;
}
export type Links = Record<string, PartSpec>;

export function makePackage(links: Links): Promise<Buffer> {
  const entries: Array<[string, Buffer]> = [];
  const types: Array<{ name: string; contentType: string }> = [];
  function add(name: string, links: Links = {}): void {
    const relationships = Object.entries(links).map(
      ([id, { kind, target, content, contentType = 'application/xml', links }]) => {
        if (content !== undefined) {
          entries.push([target, Buffer.from(content)]);
          types.push({ name: target, contentType });
          add(target, links);
        }
        return { id, kind, target, type: `${RELATIONSHIPS}/${kind}`, external: content === undefined };
      },
    );
    if (relationships.length > 0) entries.push([relationshipsName(name), writeRelationships(name, relationships)]);
  }
  add('', links);
  return writeZip([[CONTENT_TYPES, writeContentTypes(types)], ...entries]);
}

export const wordPart = (root: string, body: string) =>
  `<w:${root} xmlns:w="${SCHEMAS}/wordprocessingml/2006/main" ${NAMESPACES}>${body}</w:${root}>`;
export const excelPart = (root: string, body: string) =>
  `<${root} xmlns="${SCHEMAS}/spreadsheetml/2006/main" ${NAMESPACES}>${body}</${root}>`;
export const run = (text: string, element = 't') => `<w:r><w:${element}>${text}</w:${element}></w:r>`;
export const paragraph = (...runs: string[]) => `<w:p>${runs.join('')}</w:p>`;
export const textCell = (text: string) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
export const sheetData = (...rows: string[]) =>
  `<sheetData>${rows.map((row) => `<row>${row}</row>`).join('')}</sheetData>`;

export function makeDocx(body: string, links?: Links, others?: Links): Promise<Buffer> {
  const content = wordPart('document', `<w:body>${body}</w:body>`);
  const contentType = `${TYPE}.wordprocessingml.document.main+xml`;
  return makePackage({
    main: { kind: 'officeDocument', target: 'word/document.xml', content, contentType, links },
    ...others,
  });
}

export function makeXlsx(
  sheets: Record<string, string>,
  { workbook = '', links = {} as Links, sheetLinks = {} as Links } = {},
): Promise<Buffer> {
  const all = { ...links };
  const list = Object.entries(sheets).map(([name, body], index) => {
    const target = `xl/worksheets/sheet${index + 1}.xml`;
    const contentType = `${TYPE}.spreadsheetml.worksheet+xml`;
    all[`s${index}`] = {
      kind: 'worksheet',
      target,
      contentType,
      content: excelPart('worksheet', body),
      links: index === 0 ? sheetLinks : {},
    };
    return `<sheet name="${name}" sheetId="${index + 1}" r:id="s${index}"/>`;
  });
  const content = excelPart('workbook', `<sheets>${list.join('')}</sheets>${workbook}`);
  const contentType = `${TYPE}.spreadsheetml.sheet.main+xml`;
  return makePackage({ main: { kind: 'officeDocument', target: 'xl/workbook.xml', content, contentType, links: all } });
}

/** Each slide is the content of its shape tree. */
export function makePptx(slides: readonly string[], links?: Links): Promise<Buffer> {
  const part = (root: string, body: string) =>
    `<p:${root} xmlns:p="${SCHEMAS}/presentationml/2006/main" ${NAMESPACES}>${body}</p:${root}>`;
  const parts = slides.map((shapes, index): [string, PartSpec] => {
    const content = part('sld', `<p:cSld><p:spTree>${shapes}</p:spTree></p:cSld>`);
    const contentType = `${TYPE}.presentationml.slide+xml`;
    return [`s${index}`, { kind: 'slide', target: `ppt/slides/slide${index + 1}.xml`, content, contentType, links }];
  });
  const content = part(
    'presentation',
    `<p:sldIdLst>${parts.map(([id], index) => `<p:sldId id="${256 + index}" r:id="${id}"/>`).join('')}</p:sldIdLst>`,
  );
  const contentType = `${TYPE}.presentationml.presentation.main+xml`;
  return makePackage({
    main: {
      kind: 'officeDocument',
      target: 'ppt/presentation.xml',
      content,
      contentType,
      links: Object.fromEntries(parts),
    },
  });
}

/** The parts by their names in lower case. Throws if one refers to a relationship or a part that is not there. */
export async function unpack(bytes: Buffer): Promise<Record<string, Buffer>> {
  const zip = await ZipArchive.open(bytes, Infinity);
  const parts: Record<string, Buffer> = {};
  for (const name of zip.names) {
    parts[name] = await zip.read(name);
    const links = await readRelationships(zip, name);
    const ids = posix.extname(name) === '.xml' ? [...parts[name].toString().matchAll(/ r:\w+="([^"]+)"/g)] : [];
    const isBroken =
      links.some((link) => !link.external && !zip.has(link.target)) ||
      ids.some(([, id]) => !links.some((link) => link.id === id));
    if (isBroken) throw new Error(`${name} has a broken link`);
  }
  return parts;
}
