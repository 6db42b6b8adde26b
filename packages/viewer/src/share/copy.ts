import { computed, type ReadonlySignal, signal } from '@preact/signals';
import {
  compareSteps,
  fields,
  flatten,
  hasDerivedTitle,
  mergeComments,
  messageOf,
  records,
  type Session,
  string,
  strings,
  titleOf,
} from '@vibe-replay/model';
import {
  maskTexts,
  OMISSIONS,
  type Omission,
  parseRanges,
  type Selection,
  select,
  textMasker,
} from '@vibe-replay/privacy';
import { type Addition, assembleSession, type Manifest } from '@vibe-replay/replay-file';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { Comments } from '../comments/comments.ts';
import type { Contents } from '../data/derive.worker.ts';
import { EditedReplay } from '../data/edited-replay.ts';
import { inflate } from '../data/inflate.ts';
import { identityOf, type ReplayData } from '../data/replay-data.ts';
import { retrieve, store, withStorage } from '../shell/storage.ts';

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

/** What a file holds beside its sessions, as a review holds its diff. */
export interface Attachment {
  /** What such a file is called. */
  name: string;
  /** Its texts, in the shape that masking reads. */
  load(): Promise<Session>;
  additionTo(sessions: Session[], masks: string[]): Promise<Addition>;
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
  /** Texts to mask, in every session. They are secrets, so only this tab keeps them, sealed if the replay is. */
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
  /** Set until the choices from before a reload are in force. The views wait, or they would show what was masked. */
  readonly isRestoring = signal(false);
  /** For each session, the id of the event at each step that is left out. */
  private droppedIds: Record<string, unknown>[] = [];
  /** The path keeps the choices out of a saved copy that is opened in the same tab. */
  private readonly key: string;
  private stored: Promise<unknown> = Promise.resolve();
  private readonly loading = new WeakMap<Manifest, Promise<Session[]>>();
  private readonly results = new WeakMap<Session, ReadonlySignal<Result>>();

  constructor(
    readonly replay: ReplayData,
    readonly attachment?: Attachment,
  ) {
    this.comments = new Comments(replay, () => this.loadWhole());
    this.key = `vibe-replay-choices ${location.pathname} ${identityOf(replay)}`;
    this.shown = new EditedReplay(replay, async () => {
      if (this.isEdited.value) await this.followDropped();
      const results = this.isEdited.value ? await this.loadResults() : null;
      const fault = results?.find((result) => result.fault)?.fault;
      this.fault.value = fault && `No step is left out until you correct the steps in Share. ${fault}`;
      return results && this.contentsOf(results.map(({ session }) => session));
    });
    if (withStorage((storage) => storage.getItem(this.key), 'sessionStorage')) void this.restore();
  }

  private async restore(): Promise<void> {
    this.isRestoring.value = true;
    const kept = fields(await retrieve(this.key, this.replay.cipher, 'sessionStorage'));
    this.masks.value = strings(kept.masks);
    this.omit.value = OMISSIONS.filter((kind) => strings(kept.omit).includes(kind));
    this.droppedIds = records(kept.droppedIds);
    this.choices.value = records(kept.choices).map((each) => ({
      steps: string(each.steps) ?? '',
      title: string(each.title) ?? '',
      droppedSteps: strings(each.droppedSteps),
      droppedImages: strings(each.droppedImages),
    }));
    this.shown.refresh();
    await this.shown.settled;
    this.isRestoring.value = false;
  }

  private remember(): void {
    const choices = this.replay.manifest.sessions.map((_, number) => this.choicesOf(number));
    const kept = { masks: this.masks.value, omit: this.omit.value, choices, droppedIds: this.droppedIds };
    // In order, since encrypting takes time.
    this.stored = this.stored.then(() => store(this.key, kept, this.replay.cipher, 'sessionStorage'));
  }

  private refresh(): void {
    this.remember();
    this.shown.refresh();
  }

  /** A rewind renumbers steps, and what was left out must stay out. */
  private async followDropped(): Promise<void> {
    this.droppedIds = (await this.loadWhole()).map(({ events }, number) => {
      const choices = this.choicesOf(number);
      const known = this.droppedIds[number] ?? {};
      const ids = new Set(choices.droppedSteps.map((step) => known[step]));
      const fresh = new Set(choices.droppedSteps.filter((step) => !known[step]));
      const dropped = flatten(events).filter(({ id, step }) => ids.has(id) || fresh.has(step));
      const droppedSteps = dropped.map(({ step }) => step);
      this.choices.value = { ...this.choices.value, [number]: { ...choices, droppedSteps } };
      return Object.fromEntries(dropped.map(({ id, step }) => [step, id]));
    });
    this.remember();
  }

  choicesOf = (session: number): Choices => this.choices.value[session] ?? NO_CHOICES;

  choose(session: number, change: Partial<Choices>): void {
    this.choices.value = { ...this.choices.value, [session]: { ...this.choicesOf(session), ...change } };
    this.refresh();
  }

  toggleOmission(kind: Omission): void {
    this.omit.value = toggled(this.omit.value, kind);
    this.refresh();
  }

  toggleMask(text: string): void {
    this.masks.value = toggled(this.masks.value, text);
    this.refresh();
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

  async contentsOf(sessions: Session[]): Promise<Contents> {
    return { sessions, addition: await this.attachment?.additionTo(sessions, this.masks.value) };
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
    const isDerived = hasDerivedTitle({ ...whole, title: chosen.title });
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
