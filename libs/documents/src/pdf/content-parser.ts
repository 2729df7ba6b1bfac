/** A string has one character for each byte. A name is wrapped to tell it from a string. */
export type Operand = number | string | boolean | { name: string } | Operand[];

export interface Operation {
  operator: string;
  /** A dictionary reads as an array of its keys and values. */
  operands: Operand[];
  /** The operation as it was written, without comments. */
  source: string;
  /** Of an inline image, whose operands are its keys and values. */
  data?: string;
}

const SPACE = 1;
const DELIMITER = 2;
const CLASSES = new Uint8Array(256);
for (const character of '\0\t\n\f\r ') CLASSES[character.charCodeAt(0)] = SPACE;
for (const character of '()<>[]{}/%') CLASSES[character.charCodeAt(0)] = DELIMITER;

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', '\n': '', '\r': '', '\r\n': '' };
const LINE_END = /[\r\n]|$/g;
/** The data may hold the letters EI by chance, but then more binary data follows. */
const IMAGE_END = /\s?EI(?=\s[\s!-~]{10}|\s[\s!-~]*$|$)/g;

export function nameOf(operand: Operand | undefined): string | undefined {
  return typeof operand === 'object' && 'name' in operand ? operand.name : undefined;
}

export function numbersIn({ operands }: Operation): number[] {
  return operands as number[];
}

export function parseContent(content: string): Operation[] {
  const operations: Operation[] = [];
  let operands: Operand[] = [];
  const outer: Operand[][] = [];
  let start = 0;
  let beforeComment = '';
  let at = 0;

  const wordEnd = (from: number) => {
    while (from < content.length && !CLASSES[content.charCodeAt(from)]) from++;
    return from;
  };

  while (at < content.length) {
    const character = content[at]!;
    if (CLASSES[content.charCodeAt(at)] === SPACE) {
      if (start === at++) start = at;
    } else if (character === '%') {
      beforeComment += content.slice(start, at);
      LINE_END.lastIndex = at;
      start = at = LINE_END.exec(content)!.index;
      beforeComment += ' ';
    } else if (character === '(') {
      const end = stringEnd(content, at);
      operands.push(unescapeString(content.slice(at + 1, end)));
      at = end + 1;
    } else if (character === '[' || (character === '<' && content[at + 1] === '<')) {
      const inner: Operand[] = [];
      operands.push(inner);
      outer.push(operands);
      operands = inner;
      at += character === '[' ? 1 : 2;
    } else if (character === ']' || character === '>') {
      operands = outer.pop() ?? operands;
      at += character === '>' && content[at + 1] === '>' ? 2 : 1;
    } else if (character === '<') {
      const end = content.indexOf('>', at) + 1 || content.length;
      operands.push(decodeHex(content.slice(at + 1, end - 1)));
      at = end;
    } else {
      const word = content.slice(at, (at = wordEnd(at + 1)));
      if (character === '/') operands.push({ name: word.slice(1) });
      else if (character <= '9' && character >= '+') operands.push(parseFloat(word) || 0);
      else if (word === 'true' || word === 'false' || word === 'null') operands.push(word === 'true');
      else if (outer.length === 0 && word !== 'BI') {
        const operation: Operation = { operator: word, operands, source: beforeComment + content.slice(start, at) };
        if (word === 'ID') {
          IMAGE_END.lastIndex = at + 1 + leastImageBytes(operands);
          const end = IMAGE_END.exec(content);
          operation.data = content.slice(at + 1, end?.index);
          at = end ? IMAGE_END.lastIndex : content.length;
        }
        operations.push(operation);
        operands = [];
        beforeComment = '';
        start = at;
      }
    }
  }
  return operations;
}

function stringEnd(content: string, open: number): number {
  let at = open + 1;
  for (let depth = 1; at < content.length; at++) {
    const character = content[at];
    if (character === '\\') at++;
    else if (character === '(') depth++;
    else if (character === ')' && --depth === 0) break;
  }
  return at;
}

function unescapeString(body: string): string {
  if (!body.includes('\\')) return body;
  return body.replace(/\\([0-7]{1,3}|\r\n|[^])/g, (_, escape: string) =>
    /^[0-7]/.test(escape) ? String.fromCharCode(parseInt(escape, 8) & 0xff) : (ESCAPES[escape] ?? escape),
  );
}

function decodeHex(body: string): string {
  let text = '';
  let high = -1;
  for (let at = 0; at < body.length; at++) {
    const code = body.charCodeAt(at);
    if (code < 48) continue;
    const digit = (code & 15) + (code > 64 ? 9 : 0);
    if (high >= 0) text += String.fromCharCode(high * 16 + digit);
    high = high < 0 ? digit : -1;
  }
  return high < 0 ? text : text + String.fromCharCode(high * 16);
}

/** Raw samples may spell anything, so the search for the image's end starts after them. */
function leastImageBytes(entries: readonly Operand[]): number {
  const value = (...keys: string[]) =>
    entries.find((_, index) => index % 2 === 1 && keys.includes(nameOf(entries[index - 1]) ?? ''));
  if (value('F', 'Filter')) return 0;
  const space = nameOf(value('CS', 'ColorSpace')) ?? '';
  const components = space.endsWith('CMYK') ? 4 : space.endsWith('RGB') ? 3 : 1;
  const rowBits = Number(value('W', 'Width')) * components * Number(value('BPC', 'BitsPerComponent') ?? 1);
  return Math.max(0, Math.ceil(rowBits / 8) * Number(value('H', 'Height'))) || 0;
}

export function hexString(bytes: string): string {
  return `<${Buffer.from(bytes, 'latin1').toString('hex')}>`;
}

/** Numbers as operands. PDF has no exponents. */
export function operands(...numbers: readonly number[]): string {
  return numbers.map((number) => (Number.isFinite(number) ? Number(number.toFixed(5)) : 0)).join(' ');
}
