import { batch, computed, signal, untracked } from '@preact/signals';
import { mainStep, parentStep, positionAt, taskAt } from '@vibe-replay/model';
import { MARKS, type StepIndex } from '@vibe-replay/replay-file';
import { isComposing } from '../comments/typing.ts';
import { toast } from '../controls/toast.tsx';
import type { SessionData } from '../data/session-data.ts';
import type { Left } from '../shell/left.ts';
import { leaveWayBack } from '../shell/route.ts';
import { Playback, type PlaybackState } from './playback.ts';
import { type Filter, filteredRows, groupKey, lookupRun, type Row, rowsOf } from './rows.ts';

const NO_STEPS: StepIndex = { steps: [], marks: '', pauses: [], folds: {}, tests: {} };

/** Recorded pauses can be too short to see a step, let alone read one. */
const SHORTEST_PAUSE_MS = { prose: 1200, other: 400 };

/** Asks the list to bring the current row into view. `start` also moves one that is already visible. */
export interface ScrollRequest {
  align: 'start' | 'nearest' | 'end';
  /** Asks for this scroll position instead. */
  top?: Left['top'];
}

/** What Back and a reload restore. */
export interface Reading {
  chosen: Pick<Row, 'key' | 'at'>;
  toggled: Map<string, boolean>;
  filter: Filter;
  speed: number;
}

/** Where the reader is in a session, and what they have opened. */
export class Reader {
  readonly index = signal(NO_STEPS);
  readonly ready: Promise<void>;
  readonly scrollRequest = signal<ScrollRequest | null>(null);
  readonly playbackState = signal<PlaybackState>({ playing: false, speed: 1 });
  /** Whether the list scrolls along with playback. */
  readonly following = signal(true);
  /** The step that the reader asked to continue from. */
  readonly continuing = signal<string | null>(null);
  /** Whether a running session has grown since the reader was last at its end. */
  readonly hasNewSteps = signal(false);
  /** Set while the list is on screen: whether the reader is at its end. */
  isAtEnd?: () => boolean;
  private readonly toggled = signal(new Map<string, boolean>());
  private readonly chosen = signal<Reading['chosen']>({ key: '', at: 0 });

  readonly filter = signal<Filter>('everything');
  /** The steps of the overview's trouble. A test run can be among them though its command succeeded. */
  readonly trouble = computed(() => new Set(this.session.entry.overview.trouble.flatMap(({ steps }) => steps)));

  /** Opening a plain step leaves this as it was, and so does not rebuild a long session's rows. */
  private readonly folding = computed(() =>
    JSON.stringify(
      [...this.toggled.value].filter(([key]) => key.startsWith(groupKey('')) || this.index.value.folds[key]),
    ),
  );

  readonly rows = computed(() => {
    const [filter, index] = [this.filter.value, this.index.value];
    if (filter !== 'everything') return filteredRows(index, filter, this.trouble.value);
    void this.folding.value;
    return untracked(() => rowsOf(index, this.isOpen));
  });

  /** The current row. Where the chosen one has been folded away, the one that holds it. */
  readonly position = computed(() => {
    const { key, at } = this.chosen.value;
    const exact = this.rows.value.findIndex((row) => row.key === key);
    return exact >= 0
      ? exact
      : Math.max(
          0,
          this.rows.value.findLastIndex((row) => row.kind !== 'end' && row.at <= at),
        );
  });

  readonly current = computed(() => this.rows.value[this.position.value]);

  readonly playback: Playback = new Playback(
    {
      pauseMs: () => this.pauseMs(),
      advance: () => this.moveTo(this.position.value + 1, this.following.value ? 'end' : null),
    },
    (state) => {
      this.playbackState.value = state;
    },
  );

  constructor(readonly session: SessionData) {
    this.ready = session.load('index').then((index) => {
      this.index.value = index;
    }, session.report);
  }

  /**
   * Takes in an edit, or what a running session has added. Only the latter moves a reader, if they are at the end and
   * not writing. `beforeShowing` can hold the change back.
   */
  async update(hasGrown: boolean, beforeShowing: (next: StepIndex) => Promise<void>): Promise<void> {
    await this.ready;
    const [index, show] = await Promise.all([this.session.load('index'), this.session.reload()]);
    await beforeShowing(index);
    const follows = hasGrown && !isComposing() && !this.playbackState.value.playing && this.isAtEnd?.();
    const before = this.rows.value.length;
    batch(() => {
      show();
      this.index.value = index;
      if (follows) this.moveTo(Number.POSITIVE_INFINITY, 'end');
      else if (hasGrown && this.rows.value.length > before) this.hasNewSteps.value = true;
    });
  }

  /** Failures start open, since their output is what a reader came for. So do edits, when only they are shown. */
  isOpen = (key: string, at: number): boolean => {
    const mark = this.index.value.marks[at];
    return (
      this.toggled.value.get(key) ?? (mark === MARKS.failed || (mark === MARKS.edit && this.filter.value === 'edits'))
    );
  };

  get reading(): Reading {
    const { speed } = this.playbackState.value;
    return { chosen: this.chosen.value, toggled: this.toggled.value, filter: this.filter.value, speed };
  }

  returnTo({ chosen, toggled, filter, speed }: Reading, top: Left['top']): void {
    batch(() => {
      this.chosen.value = chosen;
      this.toggled.value = toggled;
      this.filter.value = filter;
      this.playback.set({ playing: false, speed });
      this.scrollRequest.value = { align: 'start', top };
    });
  }

  setFilter(filter: Filter): void {
    batch(() => {
      this.filter.value = filter;
      this.scrollRequest.value = { align: 'start' };
    });
  }

  setOpen(keys: string[], open: boolean): void {
    this.toggled.value = new Map([...this.toggled.value, ...keys.map((key) => [key, open] as const)]);
  }

  toggle(row: Row | undefined): void {
    if (!row) return;
    const key = row.kind === 'end' ? row.step : row.key;
    batch(() => {
      this.setOpen([key], !this.isOpen(key, row.at));
      this.chosen.value = { key, at: row.at };
    });
  }

  select(row: Row): void {
    this.chosen.value = row;
  }

  moveTo(position: number, align: ScrollRequest['align'] | null): void {
    const row = this.rows.value[Math.max(0, Math.min(position, this.rows.value.length - 1))];
    if (row) this.choose(row, align);
    if (row === this.rows.value.at(-1)) this.hasNewSteps.value = false;
  }

  private choose(chosen: Reading['chosen'], align: ScrollRequest['align'] | null): void {
    batch(() => {
      this.chosen.value = chosen;
      if (!align) return;
      this.following.value = true;
      this.scrollRequest.value = { align };
    });
  }

  /** The position of a step, or of the nearest one before it on the main thread. */
  private find(step: string): number {
    const { steps } = this.index.value;
    const exact = steps.indexOf(step);
    return exact >= 0
      ? exact
      : Math.max(
          0,
          steps.findLastIndex((each) => !each.includes('.') && mainStep(each) <= mainStep(step)),
        );
  }

  /** Goes to the row that shows a step, opening nothing. */
  scrubTo(step: string): void {
    const at = this.find(step);
    this.choose({ key: this.index.value.steps[at] ?? '', at }, this.playbackState.value.playing ? 'end' : 'start');
  }

  /** A move that Back undoes. */
  jumpTo(position: number): void {
    leaveWayBack();
    this.moveTo(position, this.playbackState.value.playing ? 'end' : 'start');
  }

  /** Goes to the first row of a task or turn. Where the filter leaves nothing of that task, the filter gives way. */
  goToTask(step: string): void {
    const { tasks } = this.session.entry.overview;
    const start = this.find(step);
    const row = this.rows.value.find(({ at, count }) => at + count > start);
    const isKept = row && taskAt(tasks, row.step) === taskAt(tasks, step);
    leaveWayBack();
    batch(() => {
      if (!isKept) this.filter.value = 'everything';
      this.scrubTo(isKept ? row.step : step);
    });
  }

  /** Goes to the next or previous row that is the first of its task, or of its turn where there is one task. */
  moveByTask(direction: 1 | -1): void {
    const { tasks } = this.session.entry.overview;
    const stops = tasks.length > 1 ? tasks : tasks.flatMap((only) => [only, ...only.turns]);
    const rows = this.rows.value;
    const stopOf = (position: number): number => positionAt(stops, rows[position]?.step ?? '0', ({ step }) => step);
    let next = this.position.value + direction;
    while (rows[next] && stopOf(next) === stopOf(next - 1)) next += direction;
    if (rows[next]) this.jumpTo(next);
  }

  /** The steps of trouble, and those worth a look. */
  readonly troubleStops = computed(
    () =>
      new Set([
        ...this.trouble.value,
        ...this.session.entry.overview.attention.flatMap((row) => [row.step, ...row.otherSteps]),
      ]),
  );

  moveByTrouble(direction: 1 | -1): void {
    const { steps } = this.index.value;
    let at = (this.current.value?.at ?? 0) + direction;
    while (steps[at] && !this.troubleStops.value.has(steps[at] ?? '')) at += direction;
    const step = steps[at];
    if (step) {
      leaveWayBack();
      this.reveal(step);
    } else toast(`No ${direction > 0 ? 'later' : 'earlier'} trouble`);
  }

  /** Goes to a step, or another row of it, and opens it with whatever hides it. Gives the folds that it opened. */
  reveal(wanted: string, rowKey?: string): string[] {
    const index = this.index.value;
    const at = this.find(wanted);
    const step = index.steps[at] ?? '';
    const { start, end } = lookupRun(index, at);
    const keys = end - start > 1 ? [groupKey(index.steps[start] ?? '')] : [];
    for (let each: string | null = step; each; each = parentStep(each)) keys.push(each);
    const opened = keys.filter(
      (key) => !this.isOpen(key, key.startsWith(groupKey('')) ? -1 : index.steps.lastIndexOf(key, at)),
    );
    batch(() => {
      this.playback.set({ playing: false });
      if (this.filter.value !== 'everything' && !this.rows.value.some((row) => row.key === (rowKey ?? step)))
        this.filter.value = 'everything';
      if (opened.length) this.setOpen(opened, true);
      this.choose({ key: rowKey ?? step, at }, 'start');
    });
    return opened;
  }

  togglePlaying(): void {
    const playing = !this.playbackState.value.playing;
    if (playing) this.moveTo(this.pauseMs() === null ? 0 : this.position.value, 'end');
    this.playback.set({ playing });
  }

  private pauseMs(): number | null {
    const next = this.rows.value[this.position.value + 1];
    if (!next) return null;
    const { pauses, marks } = this.index.value;
    const mark = marks[this.current.value?.at ?? 0];
    const shortest = mark === MARKS.prompt || mark === MARKS.reply ? SHORTEST_PAUSE_MS.prose : SHORTEST_PAUSE_MS.other;
    return Math.max(shortest, (pauses[next.at] ?? 0) * 100);
  }
}
