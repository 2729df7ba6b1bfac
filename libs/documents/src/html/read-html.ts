import { type DefaultTreeAdapterMap, parse, serialize } from 'parse5';
import { unescape } from 'node:querystring';
import { type EditableText, fixed, joined, whole } from '../core/editable-text.js';
import { inspectValue, uri, withoutEncodedWords } from '../core/encoded-content.js';
import { TableInText } from '../core/table-in-text.js';
import { tooLarge } from '../document-error.js';
import type { Format, Job, Place, Rereading } from '../format.js';
import { opaqueId } from '../mail/ids.js';
import { decodeText } from '../text/encoding.js';

type Element = DefaultTreeAdapterMap['element'];
type Parent = DefaultTreeAdapterMap['parentNode'];
type Cell = { text: string; start: number };

/** Mail programs leave tags open, so their pages nest far deeper than data does. */
const MAX_DEPTH = 1500;
const MAX_CELL_PIECES = 200;
const ACTIVE =
  /^(?:script|iframe|frame|frameset|object|embed|applet|svg|math|template|noembed|noframes|xmp|plaintext|xml)$/;
const MACHINERY = /^(?:meta|link|base)$/;
const INLINE =
  /^(?:a|abbr|b|bdi|big|cite|code|del|em|font|i|ins|label|mark|nobr|q|s|small|span|strike|strong|sub|sup|time|tt|u|wbr|o:p)$/;
const LOOKS =
  /^(?:style|class|id|width|height|align|valign|border|cell\w+|\w*color|face|size|dir|lang|\w+span|type|target|rel|role|xmlns.*)$/;
const LINK = /^(?:href|src|background|action|cite|poster)$/;
const RUNS_CODE = /^(?:on|srcdoc$|srcset$|formaction$)/;

export const readHtml: Format = (bytes, job) => {
  const write = inspectHtml(decodeText(bytes, job.encoding ?? 'utf-8').text, job, {});
  // The mark stands in for whatever the page said of its encoding.
  return () => Buffer.from(`\ufeff${write()}`);
};

/** Offers a page's text as a reader sees it, and its attributes. Gives the function that writes it without its scripts. */
export function inspectHtml(source: string, job: Job, place: Place): () => string {
  const document = parse(source, { scriptingEnabled: false });
  const pieces: EditableText[] = [];
  const rereadings: Rereading[] = [];
  let length = 0;
  const add = (piece: EditableText) => {
    pieces.push(piece);
    length += piece.text.length;
  };

  function walk(parent: Parent, depth: number, table?: TableInText, row?: Cell[]): void {
    if (depth > MAX_DEPTH) throw tooLarge('levels of nesting', MAX_DEPTH);
    parent.childNodes = parent.childNodes.filter(({ nodeName }) => {
      if (ACTIVE.test(nodeName)) job.removed('scripts, frames and embedded objects of HTML');
      return !ACTIVE.test(nodeName) && !MACHINERY.test(nodeName) && nodeName !== '#comment';
    });
    for (const node of parent.childNodes) {
      if ('value' in node) {
        const content = whole(node.value, (edited) => (node.value = edited));
        if (parent.nodeName === 'style') inspectLooks(content, job, place);
        else add(parent.nodeName === 'pre' ? content : { ...content, text: content.text.replace(/\s/g, ' ') });
      }
      if (!('tagName' in node)) continue;
      inspectAttributes(node, job, place);
      const isCell = node.tagName === 'td' || node.tagName === 'th';
      const gap = INLINE.test(node.tagName) ? '' : isCell ? '\t' : '\n';
      if (gap) add(fixed(gap));
      const [first, start] = [pieces.length, length];
      const cells = node.tagName === 'tr' ? [] : undefined;
      const ownTable = node.tagName === 'table' ? new TableInText() : undefined;
      walk(node, depth + 1, ownTable ?? table, cells);
      if (ownTable) rereadings.push(...ownTable.end());
      if (isCell) row?.push(cellOf(pieces.slice(first, first + MAX_CELL_PIECES), start));
      if (cells) rereadings.push(...(table?.addRow(cells) ?? []));
      if (gap && !isCell && pieces.length > first) add(fixed(gap));
    }
  }

  walk(document, 0);
  if (pieces.length > 0) job.inspect(withoutEncodedWords(joined(pieces), job, { place }), { place, rereadings });
  return () => serialize(document, { scriptingEnabled: false });
}

function cellOf(pieces: EditableText[], start: number): Cell {
  const text = pieces.map((piece) => piece.text).join('');
  return { text: text.trim(), start: start + text.length - text.trimStart().length };
}

function inspectAttributes(element: Element, job: Job, place: Place): void {
  element.attrs = element.attrs.filter(({ name, value }) => {
    const runsCode = RUNS_CODE.test(name) || /^(?:\w*script:|data:(?!image\/))/i.test(value.replace(/[\0- ]/g, ''));
    if (runsCode) job.removed('scripts, frames and embedded objects of HTML');
    return !runsCode;
  });
  const fieldName = element.attrs.find(({ name }) => name === 'name')?.value;
  for (const attribute of element.attrs) {
    const { name, value } = attribute;
    const content = whole(value, (edited) => (attribute.value = edited));
    if (/^cid:/i.test(value)) attribute.value = `cid:${opaqueId(unescape(value.slice('cid:'.length)))}`;
    else if (LOOKS.test(name)) inspectLooks(content, job, place);
    else if (LINK.test(name) && !value.startsWith('data:')) job.inspect(uri(content), { place });
    else
      inspectValue(content, job, {
        place,
        contexts:
          name === 'value' && fieldName ? [fieldName] : name.startsWith('data-') ? [name.slice('data-'.length)] : [],
      });
  }
}

/** Styles are only searched for values found elsewhere, apart from the pictures, links and text that they bring in. */
function inspectLooks(content: EditableText, job: Job, place: Place): void {
  const searchOnly = !/url\(|content *:/i.test(content.text);
  job.inspect(withoutEncodedWords(content, job, { place }), { place, searchOnly });
}
