import { computed, type ReadonlySignal, signal } from '@preact/signals';
import { compareSteps, fields, mergeComments, messageOf, type Session, titleOf } from '@vibe-replay/model';
import { maskTexts, type Omission, parseRanges, type Selection, select, textMasker } from '@vibe-replay/privacy';
import { assembleSession, type Manifest } from '@vibe-replay/replay-file';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { Comments } from '../comments/comments.ts';
import { EditedReplay } from '../data/edited-replay.ts';
import { inflate } from '../data/inflate.ts';
import type { ReplayData } from '../data/replay-data.ts';

/** What the reader has chosen for one session. */
export interface Choices {
  /** As typed. Empty for all of them. */
  steps: string;
  title: string;
  droppedSteps: string[];
  droppedImages: string[];
}

/** A session as it will be saved. If the choice of steps makes no sense, `fault` says why, and every step is there. */
export interface Result {
  session: Session;
  fault?: string;
}

const NO_CHOICES: Choices = { steps: '', title: '', droppedSteps: [], droppedImages: [] };

export const toggled = <Item>(items: Item[], item: Item): Item[] =>
  items.includes(item) ? items.filter((each) => each !== item) : [...items, item];

/** The copy of this replay that the reader is preparing. The open file itself never changes. */
export class Copy {
  readonly comments: Comments;
  /** The copy, for the views. */
  readonly shown: EditedReplay;
  /** Set while the views show steps that the reader meant to leave out. */
  readonly fault = signal<string | undefined>(undefined);
  /** Texts to mask, in every session. They are secrets, so they are not kept in the browser's storage. */
  readonly masks = signal<string[]>([]);
  /** What is in the field for a text to mask. */
  readonly typedMask = signal('');
  /** The kinds of content to leave out, of every session. */
  readonly omit = signal<Omission[]>([]);
  /** Masks a text that does not come from `shown`, such as a comment. */
  readonly mask = computed(() => textMasker(this.masks.value));
  private readonly choices = signal<Record<number, Choices>>({});
  readonly isEdited = computed(
    () =>
      this.masks.value.length + this.omit.value.length > 0 ||
      Object.values(this.choices.value).some((choices) => Object.values(choices).some(({ length }) => length)),
  );
  private readonly loading = new WeakMap<Manifest, Promise<Session[]>>();
  private readonly results = new WeakMap<Session, ReadonlySignal<Result>>();

  constructor(readonly replay: ReplayData) {
    this.comments = new Comments(replay);
    this.shown = new EditedReplay(replay, async () => {
      const results = this.isEdited.value ? await this.loadResults() : null;
      const fault = results?.find((result) => result.fault)?.fault;
      this.fault.value = fault && `No step is left out until you correct the steps in Share. ${fault}`;
      return results?.map(({ session }) => session) ?? null;
    });
  }

  choicesOf = (session: number): Choices => this.choices.value[session] ?? NO_CHOICES;

  choose(session: number, change: Partial<Choices>): void {
    this.choices.value = { ...this.choices.value, [session]: { ...this.choicesOf(session), ...change } };
    this.shown.refresh();
  }

  toggleOmission(kind: Omission): void {
    this.omit.value = toggled(this.omit.value, kind);
    this.shown.refresh();
  }

  toggleMask(text: string): void {
    this.masks.value = toggled(this.masks.value, text);
    this.shown.refresh();
  }

  addMask(text: string): void {
    if (text.trim() && !this.masks.value.includes(text.trim())) this.toggleMask(text.trim());
  }

  addTypedMask = (): void => {
    this.addMask(this.typedMask.value);
    this.typedMask.value = '';
  };

  /** The steps from `first` to `last` that were left out one by one. */
  droppedWithin = (session: number, first: string, last: string): string[] =>
    this.choicesOf(session).droppedSteps.filter(
      (step) => compareSteps(step, first) >= 0 && compareSteps(step, last) <= 0,
    );

  /** The page's own writer made these parts, so their shape is not checked again. */
  loadWhole(): Promise<Session[]> {
    const { manifest, part } = this.replay;
    const json = async (name: string): Promise<unknown> => inflate(await part(name));
    const sessions =
      this.loading.get(manifest) ??
      Promise.all(
        manifest.sessions.map(
          (entry, number) => assembleSession(fields(entry), number, part, json) as Promise<Session>,
        ),
      );
    this.loading.set(manifest, sessions);
    return sessions;
  }

  async loadResults(): Promise<Result[]> {
    return (await this.loadWhole()).map((whole, number) => this.resultOf(whole, number));
  }

  /** Throws if the steps cannot be read. */
  private selectionOf(number: number): Selection {
    const { steps, droppedSteps, droppedImages } = this.choicesOf(number);
    const ranges = steps.trim() ? parseRanges(steps) : undefined;
    if (ranges === null) throw new Error('Give the steps as numbers, such as 5-20 or 1-4, 9-.');
    return { steps: ranges, omit: this.omit.value, droppedSteps, droppedImages };
  }

  private edited(whole: Session, number: number, selection: Selection): Session {
    const { comments } = mergeComments(whole, this.comments.of(number));
    const chosen = select({ ...whole, comments }, selection);
    // A title cut from the first prompt can end in the middle of a text to mask, so it is made again.
    const isDerived = chosen.title === titleOf({ ...whole, title: '' });
    const title = this.choicesOf(number).title.trim() || (isDerived ? '' : chosen.title);
    const masked = maskTexts({ ...chosen, title }, this.masks.value);
    return { ...masked, title: titleOf(masked) };
  }

  /** Worked out once for the views, the panel and the saved file. */
  resultOf(whole: Session, number: number): Result {
    const result =
      this.results.get(whole) ??
      computed((): Result => {
        try {
          return { session: this.edited(whole, number, this.selectionOf(number)) };
        } catch (error) {
          const { droppedImages } = this.choicesOf(number);
          const session = this.edited(whole, number, { omit: this.omit.value, droppedImages });
          return { session, fault: messageOf(error) };
        }
      });
    this.results.set(whole, result);
    return result.value;
  }
}

export const CopyContext = createContext<Copy | null>(null);

export function useCopy(): Copy {
  const copy = useContext(CopyContext);
  if (!copy) throw new Error('No replay is open.');
  return copy;
}
