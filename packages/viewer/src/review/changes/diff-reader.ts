import { batch, computed, signal } from '@preact/signals';
import type { ReviewData } from '../review-data.ts';
import type { DiffRow } from './diff-rows.ts';

/** A row of a file's diff, or its heading. */
export interface Spot {
  file: number;
  row: number;
}

export const HEADING = -1;

/** `nearest` scrolls as little as it can, and `around` leaves room to read what surrounds the row. */
export type Alignment = 'start' | 'nearest' | 'around';

export type RowTest = (row: DiffRow, next?: DiffRow) => boolean;

/** Where the reader is in the diff, and which files they have folded. It outlives the view. */
export class DiffReader {
  readonly chosen = signal<Spot>({ file: 0, row: HEADING });
  /** The first row on screen. */
  readonly top = signal<Spot>({ file: 0, row: HEADING });
  readonly scrollRequest = signal<{ spot: Spot; align: Alignment } | null>(null);
  /** Whether the reader has scrolled the chosen row off the screen. */
  readonly isAway = signal(false);
  /** Set from asking to comment on the chosen line until its step has been read. */
  readonly wantsComment = signal(false);
  private readonly toggled = signal(new Map<number, boolean>());
  private moves: Promise<unknown> = Promise.resolve();

  /** The position in the list of each file's heading, and then the list's length. */
  readonly starts = computed(() => {
    const starts = [0];
    for (const [file, { rows }] of this.review.entry.files.entries())
      starts.push((starts[file] ?? 0) + 1 + (this.isOpen(file) ? rows : 0));
    return starts;
  });

  readonly chosenOrigin = computed(() => this.originAt(this.chosen.value)?.range);

  /** Masking replaces `review`, but leaves every row where it was. */
  constructor(public review: ReviewData) {}

  isOpen = (file: number): boolean => this.toggled.value.get(file) ?? !this.review.entry.files[file]?.generated;

  private setOpen(file: number, open: boolean): void {
    if (open !== this.isOpen(file)) this.toggled.value = new Map(this.toggled.value).set(file, open);
  }

  toggle(file: number): void {
    batch(() => {
      this.setOpen(file, !this.isOpen(file));
      this.choose({ file, row: HEADING }, 'nearest');
    });
  }

  positionOf = ({ file, row }: Spot): number => (this.starts.value[file] ?? 0) + 1 + row;

  spotAt(position: number): Spot {
    const starts = this.starts.value;
    const file = Math.max(
      0,
      Math.min(
        starts.findLastIndex((start) => start <= position),
        starts.length - 2,
      ),
    );
    return { file, row: position - (starts[file] ?? 0) - 1 };
  }

  rowAt = ({ file, row }: Spot): DiffRow | undefined => (row === HEADING ? undefined : this.review.rowsOf(file)?.[row]);

  /** The added line that explains a row: itself, or the one that replaced it. */
  originAt(spot: Spot): DiffRow | undefined {
    const row = this.rowAt(spot);
    return row?.replacedAt === undefined ? row : this.rowAt({ ...spot, row: row.replacedAt });
  }

  scrollTo(spot: Spot, align: Alignment): void {
    if (spot.row !== HEADING) this.setOpen(spot.file, true);
    this.scrollRequest.value = { spot, align };
  }

  choose(spot: Spot, align?: Alignment): void {
    batch(() => {
      if (spot.row !== HEADING) this.setOpen(spot.file, true);
      this.chosen.value = spot;
      this.isAway.value = false;
      if (align) this.scrollTo(spot, align);
    });
  }

  /** Keys go on from the chosen row, or from the screen where the reader has scrolled away from that. */
  get here(): Spot {
    return this.isAway.value ? this.top.value : this.chosen.value;
  }

  goToFile(file: number): void {
    if (file in this.review.entry.files) this.choose({ file, row: HEADING }, 'start');
  }

  /** Runs an action after those before it, since a move may have to wait for a file's diff. */
  inTurn(action: () => unknown): void {
    this.moves = this.moves.then(action).catch(reportError);
  }

  /** The next row that passes, after or before `from`, in the files `within`. Headings pass only by `atHeading`. */
  async seek(
    from: Spot,
    direction: 1 | -1,
    test: RowTest,
    { within = this.isOpen, atHeading }: { within?(file: number): boolean; atHeading?(file: number): boolean } = {},
  ): Promise<Spot | undefined> {
    for (let file = from.file; file in this.review.entry.files; file += direction) {
      const rows = within(file) ? await this.review.loadRows(file) : [];
      const first = file === from.file ? from.row + direction : direction > 0 ? HEADING : rows.length - 1;
      for (
        let row = Math.min(first, direction > 0 ? first : rows.length - 1);
        row >= HEADING && row < rows.length;
        row += direction
      ) {
        if (row === HEADING ? atHeading?.(file) : test(rows[row] as DiffRow, rows[row + 1])) return { file, row };
      }
    }
    return undefined;
  }
}
