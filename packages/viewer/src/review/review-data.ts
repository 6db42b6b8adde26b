import { type Signal, signal } from '@preact/signals';
import { accountsOf, mainStep, messageOf, type Trouble } from '@vibe-replay/model';
import type { Conversation, LineRange, ReviewTask } from '@vibe-replay/model/review';
import { type ReviewEntry, type ReviewParts, reviewPart } from '@vibe-replay/replay-file/review';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { inflate } from '../data/inflate.ts';
import type { ReplayData } from '../data/replay-data.ts';
import { SessionData } from '../data/session-data.ts';
import { type DiffRow, diffRows } from './changes/diff-rows.ts';

/** `number` is the task's mark in every view, and `session` is its session's place in the file. */
export type NumberedTask = ReviewTask & { number: number; session: number; trouble: Trouble[] };

/** A review and its sessions. A file's diff is inflated when it is first needed. */
export class ReviewData {
  readonly sessions: SessionData[];
  readonly tasks: NumberedTask[];
  private readonly ownDamage = signal<string | null>(null);
  private readonly diffs = new Map<number, { rows: Signal<DiffRow[] | undefined>; loaded: Promise<DiffRow[]> }>();
  private conversations?: Signal<Conversation[] | undefined>;

  constructor(
    readonly replay: ReplayData,
    readonly entry: ReviewEntry,
  ) {
    this.sessions = replay.manifest.sessions.map((each, number) => new SessionData(replay, each, number));
    this.tasks = this.placed(entry.overview.tasks).map((task, index) => {
      const overview = this.sessions[task.session]?.entry.overview;
      const trouble = (overview && accountsOf(overview).find(({ step }) => step === task.step)?.trouble) ?? [];
      return { ...task, number: index + 1, trouble };
    });
  }

  /** Why some part could not be read. */
  get damage(): string | null {
    return this.ownDamage.value ?? this.sessions.find(({ damage }) => damage.value)?.damage.value ?? null;
  }

  sessionOf = (id: string | null): SessionData | undefined => this.sessions.find(({ entry }) => entry.header.id === id);

  /** Gives each item its session's place in the file, by which links name it. */
  placed<Item extends { sessionId: string }>(items: Item[]): (Item & { session: number })[] {
    return items.map((item) => ({ ...item, session: this.sessionOf(item.sessionId)?.number ?? 0 }));
  }

  taskOf({ sessionId, step }: Pick<LineRange, 'sessionId' | 'step'>): NumberedTask | undefined {
    const at = mainStep(step ?? '');
    return this.tasks.find((task) => task.sessionId === sessionId && +task.step <= at && at <= +task.lastStep);
  }

  /** The file of the diff that a path ends with, since a session names files from its own folder. -1 if none. */
  fileAt(path: string): number {
    const parts = path.split(/[\\/]/);
    for (const start of parts.keys()) {
      const ending = start ? parts.slice(start).join('/') : path;
      const file = this.entry.files.findIndex((each) => each.path === ending);
      if (file >= 0) return file;
    }
    return -1;
  }

  private async load<Kind extends keyof ReviewParts>(kind: Kind, number = 0): Promise<ReviewParts[Kind] | undefined> {
    try {
      return await inflate<ReviewParts[Kind]>(await this.replay.part(reviewPart(kind, number)));
    } catch (error) {
      this.ownDamage.value = `Part of this file cannot be read. ${messageOf(error)}`;
      return undefined;
    }
  }

  private diffOf(file: number) {
    const known = this.diffs.get(file);
    if (known) return known;
    const rows = signal<DiffRow[] | undefined>(undefined);
    const loaded = this.load('diff', file).then((diff) => {
      rows.value = diff ? diffRows(diff) : [];
      return rows.value;
    });
    this.diffs.set(file, { rows, loaded });
    return { rows, loaded };
  }

  loadRows = (file: number): Promise<DiffRow[]> => this.diffOf(file).loaded;

  /** Undefined until they are inflated, at which point a component that read them renders again. */
  rowsOf = (file: number): DiffRow[] | undefined => this.diffOf(file).rows.value;

  conversationOf({ sessionId, step }: LineRange): Conversation | undefined {
    if (!this.conversations) {
      const all = signal<Conversation[] | undefined>(undefined);
      this.conversations = all;
      this.load('conversations').then((loaded) => {
        all.value = loaded;
      });
    }
    return this.conversations.value?.find((each) => each.sessionId === sessionId && each.step === step);
  }
}

export const ReviewContext = createContext<ReviewData | null>(null);

export function useReview(): ReviewData {
  const review = useContext(ReviewContext);
  if (!review) throw new Error('No review is open.');
  return review;
}
