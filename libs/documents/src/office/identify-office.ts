import { CONTENT_TYPES, readContentTypes, readRelationships } from './package-index.js';
import { ZipArchive } from './zip.js';

/** By the content type of the main part. Files with macros are read too, and lose them. */
const FORMATS = Object.entries({
  docx: 'wordprocessingml.document.main',
  dotx: 'wordprocessingml.template.main',
  docm: 'ms-word.document.macroEnabled.main',
  xlsx: 'spreadsheetml.sheet.main',
  xltx: 'spreadsheetml.template.main',
  xlsm: 'ms-excel.sheet.macroEnabled.main',
  pptx: 'presentationml.presentation.main',
  ppsx: 'presentationml.slideshow.main',
  potx: 'presentationml.template.main',
  pptm: 'ms-powerpoint.presentation.macroEnabled.main',
});

/** The kind of Office file that a ZIP archive is, or `zip`, or nothing for another program's package. Only its two small indexes are unpacked. */
export async function formatOfZip(bytes: Buffer, maxParts: number): Promise<string | undefined> {
  const zip = await ZipArchive.open(bytes, maxParts);
  if (!zip.has(CONTENT_TYPES)) return zip.has('mimetype') || zip.has('META-INF/MANIFEST.MF') ? undefined : 'zip';
  const main = (await readRelationships(zip, '')).find(({ kind }) => kind === 'officeDocument');
  const contentType = main && (await readContentTypes(zip))(main.target);
  return FORMATS.find(([, ending]) => contentType?.endsWith(`${ending}+xml`))?.[0];
}
