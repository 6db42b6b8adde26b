import { toast } from '../../controls/toast.tsx';
import { isLocked } from '../../data/embedded.ts';
import { hashOf, type Route } from '../../shell/route.ts';
import { type DiffReader, HEADING, type RowTest, type Spot } from './diff-reader.ts';
import { numberOf } from './diff-rows.ts';

/*
 * The reader's place is in the address, so that Back and reloading keep it: `#file=PATH&line=12`, with `&top=FILE,ROW`
 * for the first row on screen and `&why` while the sheet is open. An encrypted review numbers its file, as `&nth=3`.
 */

/** Leads to the first line of a task, or the first from no known session. */
export const hashOfFirst = (task: number | 'unknown'): string => `${hashOf({ view: 'changes' })}&first=${task}`;

export function hashOfSpot(reader: DiffReader, spot: Spot): string {
  const line = numberOf(reader.rowAt(spot));
  const file = isLocked()
    ? `${hashOf({ view: 'changes' })}&nth=${spot.file}`
    : hashOf({ view: 'changes', file: reader.review.entry.files[spot.file]?.path });
  return line ? `${file}&line=${line}` : file;
}

export function hashOfPlace(reader: DiffReader, hasSheet = false): string {
  const { file, row } = reader.top.value;
  return `${hashOfSpot(reader, reader.chosen.value)}&top=${file},${row}${hasSheet ? '&why' : ''}`;
}

export function namesPlaceOf({ parameters }: Route, reader: DiffReader): boolean {
  const own = new URLSearchParams(hashOfPlace(reader).slice(1));
  return ['file', 'nth', 'line', 'top'].every((name) => own.get(name) === parameters.get(name));
}

export const isUnknown: RowTest = ({ range, isStop }) => !!isStop && !!range && !range.sessionId;

async function spotIn({ file: path, parameters }: Route, reader: DiffReader): Promise<Spot | undefined> {
  const { review } = reader;
  const first = parameters.get('first');
  if (first) {
    const isOfTask: RowTest = ({ range }) =>
      !!range && range.evidence !== 'commit' && review.taskOf(range)?.number === Number(first);
    const within = (file: number): boolean => !review.entry.files[file]?.generated;
    return reader.seek({ file: 0, row: HEADING }, 1, first === 'unknown' ? isUnknown : isOfTask, { within });
  }
  const file = path ? review.fileAt(path) : Number(parameters.get('nth') ?? -1);
  if (path && file < 0) toast('That file is not in this diff');
  if (!(file in review.entry.files)) return undefined;
  const line = Number(parameters.get('line'));
  return { file, row: line ? (await review.loadRows(file)).findIndex((row) => numberOf(row) === line) : HEADING };
}

/** Goes where an address says. One that names no place leaves the reader where they were. */
export async function goToAddress(route: Route, reader: DiffReader): Promise<void> {
  const spot = await spotIn(route, reader);
  const [file = -1, row = HEADING] = route.parameters.get('top')?.split(',').map(Number) ?? [];
  const hasTop = row >= HEADING && row < (reader.review.entry.files[file]?.rows ?? HEADING);
  if (spot) reader.choose(spot, spot.row === HEADING ? 'start' : 'around');
  if (hasTop) reader.scrollTo({ file, row }, 'start');
  else if (!spot) reader.scrollTo(reader.top.value, 'start');
}
