import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { detectAll } from 'jschardet';
import { DocumentError } from '../document-error.js';

const BYTE_ORDER_MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };
const LATIN = ['Windows-1252', 'Windows-1250'];
const CYRILLIC = ['windows-1251', 'koi8-r'];
/** Those of the detector's other languages, and some that would be taken for them if they were not listed. */
const OTHER_SCRIPTS =
  'windows-1251 cp932 gb18030 koi8-r euc-jp big5 cp949 windows-1253 windows-1255 windows-1256'.split(' ');
/** An encoding that is this likely, as a share of the likeliest, puts that one in doubt. */
const RIVAL = 0.7;
const SAMPLE_BYTES = 1 << 20;
const CURE = 'Name it with --encoding, or as the charset of the media type, as in "text/csv; charset=windows-1250".';

// The patterns from here on read bytes. Each is UTF-8 that text in a legacy encoding does not make by chance.
/** A Latin letter, unless its bytes may as well be a capital and what follows it, as in HYVÄ”, PÄŤ or ORĂŞEL. */
const ACCENTED =
  /(?!(?<=[A-Z\xc0-\xde]).(?:[\x8d\x8e\x92\x96\x97\xa0\xad]|[\x85\x93\x94\xbb](?![A-Za-z])|[\x8a\xaa][A-Z]))[\xc3-\xc5\xc8][\x80-\xbf]/
    .source;
const UTF8_AMONG_SINGLE_BYTES = new RegExp(
  [
    `[A-Za-z]${ACCENTED}(?![\\xe0-\\xff])|${ACCENTED}[A-Za-z]`,
    // A Vietnamese vowel, though not the end of «está»—.
    /\xe1[\xba\xbb][\x80-\x95\x98-\x9f\xa1-\xbf][a-z]/.source,
    // A word in Greek, Cyrillic, Hebrew or Arabic, or in a script of Asia.
    /(?:[\xce-\xd1\xd7-\xd9][\x80-\xbf]){3}|(?:[\xe0-\xed][\x80-\xbf]{2}){2}/.source,
  ].join('|'),
);
const UTF8_AMONG_DOUBLE_BYTES = /(?:[\xe3-\xed][\x80-\xbf]{2}){3}(?![\x80-\xbf])/;
const DOUBLE_BYTE = /932|949|jis|^gb|^euc|big5/i;

/** The encoding that a byte order mark or the sender states. */
export function statedEncoding(bytes: Buffer, charset?: string): string | undefined {
  const start = bytes.toString('hex', 0, 3);
  const marked = Object.entries(BYTE_ORDER_MARKS).find(([mark]) => start.startsWith(mark))?.[1];
  if (marked || charset === undefined) return marked;
  if (!iconv.encodingExists(charset))
    throw new DocumentError(
      'unsupported',
      'The encoding that was named is not known. Use a name such as utf-8, windows-1250, shift_jis or gbk.',
    );
  // Under that name the encoder would add a mark.
  return /^utf-?16$/i.test(charset) ? 'utf-16le' : charset;
}

/** Refuses text whose encoding is in doubt, since the wrong one hides names from the detector. */
export function encodingOf(bytes: Buffer, charset?: string): string {
  return statedEncoding(bytes, charset) ?? (isUtf8(bytes) ? 'utf-8' : guessEncoding(bytes));
}

function guessEncoding(bytes: Buffer): string {
  const sample = sampleOf(bytes);
  // Accents and quotes stand alone or in pairs, which the words of another script do not.
  const detectEncodings = /[\x80-\xff]{3}/.test(sample.toString('latin1')) ? [...LATIN, ...OTHER_SCRIPTS] : LATIN;
  const guesses = detectAll(sample, { detectEncodings, minimumThreshold: 0 });
  const likely = guesses.flatMap(({ encoding, confidence }) =>
    confidence >= guesses[0]!.confidence * RIVAL ? [encoding] : [],
  );
  // A few names do not tell these two apart, and the wrong one only changes their accents.
  const names = likely.filter((name) => name !== 'Windows-1250' || !likely.includes('Windows-1252'));
  const [encoding] = names;
  if (isDamagedUtf8(sample, encoding) || (encoding && hasUtf8Word(bytes, encoding)))
    throw new DocumentError(
      'unsupported',
      `The text is partly UTF-8, so its encoding is in doubt. If it mixes encodings, convert it to one. ${CURE}`,
    );
  if (!encoding || names.length > 1) throw new DocumentError('unsupported', `The text's encoding is in doubt. ${CURE}`);
  return CYRILLIC.includes(encoding.toLowerCase()) ? cyrillicOf(sample, encoding) : encoding;
}

/** Each has its capitals where the other has its small letters, and the library expects small ones. */
function cyrillicOf(sample: Buffer, guess: string): string {
  const commonLetters = (encoding: string) => iconv.decode(sample, encoding).match(/[оеаинтсрвл]/giu)?.length ?? 0;
  const other = CYRILLIC.find((name) => name !== guess.toLowerCase())!;
  return commonLetters(other) > commonLetters(guess) ? other : guess;
}

/** The bytes less their long stretches of ASCII, which would drown out the few that tell. */
function sampleOf(bytes: Buffer): Buffer {
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 60);
  const text = bytes.toString('latin1', start, start + SAMPLE_BYTES);
  return Buffer.from(
    text.replace(/[^\x80-\xff]{121,}/g, (ascii) => ascii.slice(0, 60) + ascii.slice(-60)),
    'latin1',
  );
}

/** The library rules UTF-8 out at the first stray byte. Only double-byte text often makes UTF-8 characters by chance. */
function isDamagedUtf8(bytes: Buffer, guess?: string | null): boolean {
  const characters = bytes.toString().match(/[^\0-\x7f]/gu) ?? [];
  const strays = characters.filter((character) => character === '\ufffd').length;
  return (characters.length - strays) * (guess?.startsWith('Windows-') ? 10 : 1) >= strays;
}

/** One name in UTF-8 would be misread, however much text in the guessed encoding stands around it. */
function hasUtf8Word(bytes: Buffer, guess: string): boolean {
  const word = DOUBLE_BYTE.test(guess) ? UTF8_AMONG_DOUBLE_BYTES : UTF8_AMONG_SINGLE_BYTES;
  return word.test(bytes.toString('latin1'));
}

export function decodeText(bytes: Buffer, encoding: string): { text: string; mark: string } {
  // Node's own decoder gives a string of one byte a character where it can, which halves a large file in memory.
  const text = encoding === 'utf-8' ? bytes.toString() : iconv.decode(bytes, encoding, { stripBOM: false });
  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  return { text: text.slice(mark.length), mark };
}
