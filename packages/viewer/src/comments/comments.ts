import { batch, signal } from '@preact/signals';
import {
  type Comment,
  distinctComments,
  eventFinder,
  fingerprintOf,
  type Session,
  type SessionEvent,
} from '@vibe-replay/model';
import { randomId } from '@vibe-replay/replay-file';
import type { ReplayData } from '../data/replay-data.ts';
import { type Draft, type DraftComment, originOf, otherDrafts, readDraft, writeDraft } from './draft.ts';

/** The comments in the file, and the reader's own that are in no file yet. */
export class Comments {
  /** The draft whose box is open. It is stored once it has text. */
  readonly composing = signal<DraftComment | null>(null);
  /** Set from the opening of a box until it has taken the focus. */
  wantsFocus = false;
  /** False once the browser has refused to store the draft. */
  readonly isKept = signal(true);
  readonly kept = signal<Draft>({ author: '', comments: [], unsent: '', adopted: [] });
  /** Finds an event by its id, for each session id. Empty until a draft needs it. */
  private readonly finders = signal(new Map<string, (id: string) => SessionEvent | undefined>());
  private indexed?: Session[];
  private stored: Promise<void>;

  constructor(
    private readonly replay: ReplayData,
    private readonly loadWhole: () => Promise<Session[]>,
  ) {
    this.stored = this.load();
    this.stored.then(() => this.adopt());
    // Another tab may be commenting on the same replay.
    addEventListener('storage', () => this.load());
  }

  private async load(): Promise<void> {
    const draft = await readDraft(this.replay);
    if (this.isKept.value) this.kept.value = draft;
    void this.place();
  }

  private async adopt(): Promise<void> {
    for await (const other of otherDrafts(this.replay)) {
      const { author, comments, unsent, adopted } = this.kept.value;
      const known = [...adopted, ...comments.map(({ id }) => id)];
      const fresh = other.comments.filter(({ id, session }) => !known.includes(id) && this.hasSession(session));
      const text = adopted.includes(other.unsent) ? '' : other.unsent;
      if (!fresh.length && !text) continue;
      this.keep({
        author: author || other.author,
        comments: [...comments, ...fresh],
        unsent: `${unsent}\n${text}`.trim(),
        adopted: [...adopted, text, ...fresh.map(({ id }) => id)],
      });
    }
    await this.place();
  }

  private keep(change: Partial<Draft>): void {
    const draft = { ...this.kept.value, ...change };
    this.kept.value = draft;
    // In order, since encrypting takes time.
    this.stored = this.stored.then(async () => {
      this.isKept.value = await writeDraft(this.replay, draft);
    });
  }

  private change(changed: (draft: DraftComment) => DraftComment): void {
    const own = new Set(this.own());
    const before = this.kept.value.comments;
    const comments = before.map((draft) => (own.has(draft) ? changed(draft) : draft));
    if (comments.some((draft, index) => draft !== before[index])) this.keep({ comments });
  }

  /** Reads where the drafts' events are now. */
  async place(): Promise<void> {
    if (!this.own().length && !this.composing.value && !this.indexed) return;
    // A replay that cannot be read is reported above the views.
    const sessions = await this.loadWhole().catch(() => []);
    if (sessions !== this.indexed) this.finders.value = new Map(sessions.map((each) => [each.id, eventFinder(each)]));
    this.indexed = sessions;
    this.composing.value &&= this.fingerprinted(this.composing.value);
    this.change(this.fingerprinted);
  }

  private fingerprinted = (draft: DraftComment): DraftComment => {
    const event = !draft.fingerprint && this.eventOf(draft);
    return event ? { ...draft, event: event.id, fingerprint: fingerprintOf(event) } : draft;
  };

  private eventOf({ session, event: id, fingerprint }: DraftComment): SessionEvent | undefined {
    const event = this.finders.value.get(session)?.(id);
    return event && (!fingerprint || event.id !== id || fingerprint === fingerprintOf(event)) ? event : undefined;
  }

  private headerOf = (session: number) => this.replay.manifest.sessions[session]?.header;
  private hasSession = (id: string): boolean => this.replay.manifest.sessions.some(({ header }) => header.id === id);

  /** The drafts of a file with the same comments, or of this very file before more were merged into it. */
  private own(): DraftComment[] {
    const here = originOf(this.replay);
    const ids = new Set(here.copy);
    return this.kept.value.comments.filter(
      ({ id, copy, path }) =>
        !ids.has(id) && copy.every((each) => ids.has(each)) && (copy.length === here.copy.length || path === here.path),
    );
  }

  private ownIn = (number: number): DraftComment[] =>
    this.own().filter(({ session }) => session === this.headerOf(number)?.id);

  /** The drafts that have their event, as a file would hold them. */
  draftsOf(number: number): Comment[] {
    return this.ownIn(number).flatMap((draft) => {
      const { id, replyTo, author, time, text } = draft;
      const event = this.eventOf(draft);
      return event ? [{ id, event: event.id, step: event.step, replyTo, author, time, text: text.trim() }] : [];
    });
  }

  /** The drafts whose event this replay lacks. */
  homelessOf = (number: number): Comment[] =>
    this.ownIn(number).filter((draft) => this.finders.value.has(draft.session) && !this.eventOf(draft));

  of = (number: number): Comment[] =>
    distinctComments([...(this.headerOf(number)?.comments ?? []), ...this.draftsOf(number)]);

  hasDrafts = (): boolean => this.own().length > 0;

  isDraft = (session: number, id: string): boolean => !this.headerOf(session)?.comments.some((each) => each.id === id);

  /** Until the events have been read, a draft is taken to be where it was written. */
  private stepOf = (draft: DraftComment): string | undefined =>
    this.finders.value.has(draft.session) ? this.eventOf(draft)?.step : draft.step;

  /** The step of the open box, if that is in this session. */
  composingAt(number: number): string | undefined {
    const draft = this.composing.value;
    return draft && draft.session === this.headerOf(number)?.id ? this.stepOf(draft) : undefined;
  }

  /** Opens a box, with what was typed there before. */
  compose(number: number, event: string, step: string, replyTo: string | null = null): void {
    const typed = this.ownIn(number).find(
      (draft) => draft.isTyped && draft.replyTo === replyTo && this.stepOf(draft) === step,
    );
    this.wantsFocus = true;
    this.composing.value = typed ?? {
      ...originOf(this.replay),
      id: randomId(),
      session: this.headerOf(number)?.id ?? '',
      event,
      step,
      replyTo,
      author: '',
      time: '',
      text: this.kept.value.unsent,
      fingerprint: '',
      isTyped: true,
    };
    void this.place();
  }

  /** Stores what is in the box. */
  type(change: Partial<DraftComment>, author = this.kept.value.author): void {
    if (!this.composing.value) return;
    const time = new Date().toISOString();
    const draft = { ...this.composing.value, ...change, time, author: author.trim() || 'Anonymous' };
    const comments = this.kept.value.comments.filter(({ id }) => id !== draft.id);
    if (draft.text.trim()) comments.push(draft);
    batch(() => {
      this.composing.value = draft.isTyped ? draft : null;
      this.keep({ author, comments, unsent: '' });
    });
  }

  /** Adds all that is typed. A comment that has gone into a file must not change under its id. */
  async addTyped(): Promise<void> {
    await this.stored;
    await this.place();
    this.type({ isTyped: false });
    this.change((draft) => (draft.isTyped ? { ...draft, isTyped: false } : draft));
  }

  remove(id: string): void {
    if (this.composing.value?.id === id) this.composing.value = null;
    this.keep({ comments: this.kept.value.comments.filter((comment) => comment.id !== id) });
  }
}
