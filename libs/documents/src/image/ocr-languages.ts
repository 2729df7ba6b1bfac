import { type Box, grown, sizeOf, union } from '../core/geometry.js';
import { confidenceOf, type Line, recognize } from './ocr-engine.js';
import { clamped, type Raster } from './raster.js';

/**
 * The English model reads other Latin text with confidence, but drops or garbles its accents. So these models are chosen
 * by common words, as the English one reads them. That of French has the accents of Italian and Dutch too.
 */
const BY_WORDS = {
  deu: 'und der das ist nicht mit von sie ich wir ein eine zum zur bitte herr frau sehr geehrte geehrter geburtsdatum anschrift vorname',
  fra: 'les des une pour vous nous est dans avec votre sur madame monsieur naissance nom rue della che sono gentile nato nata het een van voor geachte',
  spa: 'los las del que por una para con usted estimado estimada fecha nombre nacimiento calle apellidos',
  por: 'que uma para com dos das pelo pela seu sua prezado prezada senhor senhora nome nascimento rua',
  pol: 'nie jest się sie oraz przez dla pan pani dnia szanowny szanowna nazwisko urodzenia adres ul pesel',
};
const MIN_COMMON_WORDS = 2;

/** These are tried on what the English model cannot read. The Kyrgyz alphabet is the Russian one and three more letters. */
const BY_SCRIPT = {
  kir: /\p{sc=Cyrillic}/gu,
  jpn: /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu,
  chi_sim: /\p{sc=Han}/gu,
};
const FAIR = 55;
const DOUBTFUL = 65;
const SURE = 70;
const MIN_LETTERS = 3;
const MAX_SAMPLES = 4;
/** In heights of the sample. */
const SAMPLE_WIDTH = { least: 2.5, most: 16 };
const MARGIN = 8;

/** The models that a picture needs besides the English one, given what that has read in it. */
export async function otherModels(picture: Raster, lines: readonly Line[]): Promise<string[]> {
  return [...(await modelsByScript(picture, lines)), ...modelsByWords(lines)];
}

/** In a Russian line, the English model may win a word whose letters both alphabets have, such as Анна or Вера. */
export function inScriptOf(line: Line, word: string): string {
  const isCyrillic = (line.text.match(BY_SCRIPT.kir)?.length ?? 0) > (line.text.match(/[a-z]/gi)?.length ?? 0);
  if (!isCyrillic || !/^[ABCEHKMOPTXaceopxy\p{sc=Cyrillic}\p{P}]+$/u.test(word)) return word;
  // Small Russian letters such as н and т look like Latin capitals.
  const letters = word.replace(/[a-z]/gi, (letter) => 'АВСЕНКМОРТХасеорху'['ABCEHKMOPTXaceopxy'.indexOf(letter)]!);
  return /\p{Ll}/u.test(letters) ? letters.replace(/(?<=\p{L})\p{Lu}/gu, (letter) => letter.toLowerCase()) : letters;
}

function modelsByWords(lines: readonly Line[]): string[] {
  const sure = lines.flatMap(({ words }) => words.filter(({ confidence }) => confidence >= SURE));
  const words = new Set(sure.map(({ text }) => text.toLowerCase().replace(/\P{L}+$/u, '')));
  const counts = Object.entries(BY_WORDS).map(([model, common]) => ({
    model,
    count: common.split(' ').filter((word) => words.has(word)).length,
  }));
  const least = Math.max(MIN_COMMON_WORDS, Math.max(...counts.map(({ count }) => count)) / 2);
  return counts.flatMap(({ model, count }) => (count >= least ? model : []));
}

async function modelsByScript(picture: Raster, lines: readonly Line[]): Promise<string[]> {
  const samples = lines
    .flatMap(doubtfulStretches)
    .sort((a, b) => sizeOf(b)[0] - sizeOf(a)[0])
    .slice(0, MAX_SAMPLES);
  if (samples.length === 0) return [];
  const strip = stacked(picture, samples);
  const lettersRead = async (model: keyof typeof BY_SCRIPT) => {
    const lines = (await recognize(strip, 'lines', [model])).flat();
    const words = lines.flatMap((line) => (confidenceOf(line) >= FAIR ? line.words : []));
    const sure = words.flatMap(({ text, confidence }) => (confidence >= SURE ? text : [])).join('');
    // A row of dashes reads as one character over and over.
    return sure.replace(/(.)\1+/gu, '$1').match(BY_SCRIPT[model])?.length ?? 0;
  };
  const [kir, jpn, chinese] = [await lettersRead('kir'), await lettersRead('jpn'), await lettersRead('chi_sim')];
  // Each of the two reads much of the other's script.
  const eastAsian = jpn >= chinese ? { jpn } : { chi_sim: chinese };
  return Object.entries({ ...eastAsian, kir }).flatMap(([model, letters]) => (letters >= MIN_LETTERS ? model : []));
}

/** The runs of words in a line that were read with little confidence, and have the shape of text. */
function doubtfulStretches(line: Line): Box[] {
  const runs: Box[] = [];
  let isInRun = false;
  for (const { text, confidence, box: word } of line.words) {
    // Numbers and addresses get a low score in any script.
    const isDoubtful = Math.min(confidence, line.confidence + 10) < DOUBTFUL && !/\d{4}|\w@\w/.test(text);
    const box = { ...line.box, left: word.left, right: word.right };
    if (isDoubtful) runs.push(isInRun ? union(runs.pop()!, box) : box);
    isInRun = isDoubtful;
  }
  return runs.flatMap((box) => {
    const [width, height] = sizeOf(box);
    const right = box.left + Math.min(width, SAMPLE_WIDTH.most * height);
    return width >= SAMPLE_WIDTH.least * height ? { ...box, right } : [];
  });
}

/** Parts of a grey picture, one below the other. */
function stacked(picture: Raster, boxes: readonly Box[]): Raster {
  const parts = boxes.map((box) => clamped(grown(box, 2), picture));
  const width = Math.max(...parts.map((part) => sizeOf(part)[0])) + 2 * MARGIN;
  const height = parts.reduce((sum, part) => sum + sizeOf(part)[1] + 2 * MARGIN, 0);
  const data = Buffer.alloc(width * height, 255);
  let y = MARGIN;
  for (const { left, top, right, bottom } of parts) {
    for (let row = top * picture.width; row < bottom * picture.width; row += picture.width)
      picture.data.copy(data, y++ * width + MARGIN, row + left, row + right);
    y += 2 * MARGIN;
  }
  return { data, width, height, channels: 1 };
}
