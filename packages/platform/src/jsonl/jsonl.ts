import { type Fields, formatBytes, isFields, parseJson, plural } from '@vibe-replay/model';
import { decode, MAX_FILE_BYTES, statOf } from '../files.ts';
import { type LineOptions, MAX_LINE_BYTES, type Read, readLines, upTo } from './lines.ts';

export type Entry =
  | { line: number; record: Fields }
  /** `damage` completes a sentence that opens with "Line 7". `lost` says whether text went missing. */
  | { line: number; record?: undefined; damage: string; lost: boolean };

export interface RecordOptions extends LineOptions {
  /** Tells a whole record from an object that was nested in a torn one. */
  isRecord(value: Fields): boolean;
}

function isEscaped(text: string, index: number): boolean {
  let backslashes = 0;
  while (text[index - backslashes - 1] === '\\') backslashes++;
  return backslashes % 2 === 1;
}

/** The brace that matches the one at `from`, looking in `direction`, or -1. */
export function matchingBrace(text: string, from: number, direction: 1 | -1): number {
  if (text[from] !== (direction > 0 ? '{' : '}')) return -1;
  let depth = 0;
  let inString = false;
  for (let index = from; index >= 0 && index < text.length; index += direction) {
    const char = text[index];
    if (char === '"' && !isEscaped(text, index)) inString = !inString;
    else if (!inString && (char === '{' || char === '}')) {
      depth += char === '{' ? 1 : -1;
      if (depth === 0) return index;
    }
  }
  return -1;
}

/** Peels whole records off both ends of a text. Interrupted and concurrent writes leave such lines. */
function peel(text: string, isRecord: RecordOptions['isRecord']): { records: Fields[]; rest: string } {
  const front: Fields[] = [];
  const back: Fields[] = [];
  let rest = text.trim();
  for (;;) {
    const end = matchingBrace(rest, 0, 1) + 1;
    const record = end > 0 && parseJson(rest.slice(0, end));
    if (!isFields(record)) break;
    front.push(record);
    rest = rest.slice(end).trim();
  }
  for (;;) {
    const start = matchingBrace(rest, rest.length - 1, -1);
    const record = start >= 0 && parseJson(rest.slice(start));
    if (!isFields(record) || !isRecord(record)) break;
    back.push(record);
    rest = rest.slice(0, start).trim();
  }
  return { records: front.concat(back.reverse()), rest };
}

function* recover(text: string, line: number, isRecord: RecordOptions['isRecord']): Generator<Entry> {
  if (!text.trim()) return;
  const pieces = (text.match(/[^\0]+/g) ?? []).map((piece) => peel(piece, isRecord));
  const records = pieces.flatMap((piece) => piece.records);
  const lost = pieces.some((piece) => piece.rest !== '');
  const damage = records.length
    ? `is damaged; ${plural(records.length, 'whole record')} recovered from it`
    : `${lost ? 'is not valid JSON' : 'holds only NUL bytes'} and was skipped`;
  yield { line, damage, lost };
  for (const record of records) yield { line, record };
}

/** The records of a JSON Lines file. A damaged line costs only what cannot be recovered from it. */
export function* readRecords(path: string, options: RecordOptions): Generator<Entry> {
  let line = 0;
  for (const bytes of readLines(path, options)) {
    line++;
    if (!bytes) {
      const limit = formatBytes(options.maxLineBytes ?? MAX_LINE_BYTES);
      yield { line, damage: `is over the limit of ${limit} and was skipped`, lost: true };
      continue;
    }
    const text = decode(bytes);
    const value = parseJson(text);
    if (isFields(value)) yield { line, record: value };
    else if (value !== undefined) yield { line, damage: 'is not a record and was skipped', lost: false };
    else yield* recover(text, line, options.isRecord);
  }
}

/** How far into a file recognition looks. Clients open a file with a few dozen lines of bookkeeping at most. */
const RECOGNITION_LINES = 2000;
/** A file over the limit is recognised only to be refused, which must not wait for its longest line. */
const OVERSIZED_RECOGNITION_BYTES = 4_000_000;

/** The first record that passes `test` near the start of a file. */
export function findEarlyRecord(path: string, test: (record: Fields) => boolean): Fields | null {
  const isOversized = (statOf(path)?.size ?? 0) > MAX_FILE_BYTES;
  const through = (read: Read): Read => (isOversized ? upTo(OVERSIZED_RECOGNITION_BYTES, read) : read);
  for (const { line, record } of readRecords(path, { isRecord: test, through })) {
    if (record && test(record)) return record;
    if (line > RECOGNITION_LINES) break;
  }
  return null;
}
