import { closeDocuments, collectGarbageEarly, mailFormatOf, splitMailbox } from '@blotter/documents';
import {
  createReplacer,
  createScanner,
  detectContents,
  lineCounter,
  loadModel,
  openingAfter,
  redactContents,
  reportRows,
  type Passage,
  type Remembered,
  type Scanner,
} from '@blotter/pii';
import { FileScanner } from './file-scanner';
import { JoinedResult } from './joined-result';
import { PART_BYTES } from './mailbox-parts';
import type { Run } from './options';
import { Input, piecesOf, writeOut, type Piece } from './pieces';
import { openRecords, type Records } from './records';

/** So many of the latest values are found again where nothing else gives them away. */
const MAX_KNOWN = 100_000;
const CHARACTERS_BEFORE = 200;
const NAME_IN_REPORT = 'standard input';

/** Standard input to standard output, in flat memory. Gives the policy's fields that matched nothing. */
export async function scanStream(run: Run): Promise<string[]> {
  const records = await openRecords(run, new Set());
  collectGarbageEarly();
  loadModel();
  const input = await new Input().start();
  if (mailFormatOf(input.bytes)) return scanMail(input, run, records);
  const scanner = createScanner(run.policy, { maxKnown: MAX_KNOWN });
  const pieces = piecesOf(input, run.options.encoding);
  await (run.mode === 'detect' ? detect(pieces, continuing(scanner)) : redact(pieces, scanner, run, records));
  return scanner.unmatchedFields();
}

/** A message is read whole, since its parts are encoded, and a mailbox some messages at a time. */
async function scanMail(input: Input, run: Run, records: Records): Promise<string[]> {
  const size = mailFormatOf(input.bytes) === 'mbox' ? PART_BYTES : Infinity;
  const result = new JoinedResult();
  const known = new Map<string, Remembered>();
  const remember = (found: Remembered) => {
    known.delete(found.value);
    known.set(found.value, found);
    if (known.size > MAX_KNOWN) known.delete(known.keys().next().value!);
  };
  let messagesBefore = 0;
  try {
    for await (const { bytes, messages } of splitMailbox(input.rest(), size)) {
      const scanner = new FileScanner(run, undefined, remember);
      await scanner.share([...known.values()]);
      const part = await scanner[run.mode](bytes, undefined, messagesBefore);
      messagesBefore += messages;
      records.addTokens(part.tokens);
      records.addRows(NAME_IN_REPORT, part.rows);
      await writeOut(result.add(part, false));
    }
  } finally {
    await closeDocuments();
  }
  if (run.mode === 'detect') await writeOut(']}\n');
  return result.total!.unmatchedFields;
}

/** Tells the scanner, with each piece, how the last one ended. */
function continuing(scanner: Scanner): Scanner {
  let last: Passage | undefined;
  return {
    find(passages) {
      const opening = last && openingAfter(last);
      last = { ...passages[0]!, opening, before: opening ? undefined : last?.text.slice(-CHARACTERS_BEFORE) };
      return scanner.find([last]);
    },
  };
}

/** One JSON object, written as its entities are found. */
async function detect(pieces: AsyncIterable<Piece>, scanner: Scanner): Promise<void> {
  let [points, units, written] = [0, 0, 0];
  const opening = '{"entities":[';
  for await (const { text } of pieces) {
    const entities = detectContents([{ text }], scanner)[0]!.map((entity) => {
      const { start, end, utf16Start, utf16End } = entity;
      const offsets = {
        start: start + points,
        end: end + points,
        utf16Start: utf16Start + units,
        utf16End: utf16End + units,
      };
      return (written++ === 0 ? opening : ',') + JSON.stringify({ ...entity, ...offsets });
    });
    await writeOut(entities.join(''));
    units += text.length;
    points += text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
  }
  await writeOut(`${written === 0 ? opening : ''}]}\n`);
}

async function redact(pieces: AsyncIterable<Piece>, scanner: Scanner, run: Run, records: Records): Promise<void> {
  const tokens = new Map<string, string>();
  const replacer = createReplacer(run.policy, run.key, tokens);
  const ofPieces = continuing(scanner);
  let line = 1;
  for await (const piece of pieces) {
    const { content, entities } = redactContents([{ text: piece.text }], ofPieces, replacer)[0]!;
    records.addTokens([...tokens]);
    tokens.clear();
    if (run.options.report !== undefined) {
      const lineAt = lineCounter(piece.text, line);
      const replaced = entities.map((entity) => ({ ...entity, place: { line: lineAt(entity.utf16Start) } }));
      records.addRows(NAME_IN_REPORT, reportRows(replaced, scanner));
      line = lineAt(piece.text.length);
    }
    await writeOut(piece.encode((content as { text: string }).text));
  }
}
