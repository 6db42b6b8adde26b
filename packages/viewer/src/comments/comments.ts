import { signal } from '@preact/signals';
import { type Comment, distinctComments } from '@vibe-replay/model';
import { randomId } from '@vibe-replay/replay-file';
import type { ReplayData } from '../data/replay-data.ts';
import { type DraftComment, readDraft, writeDraft } from './draft.ts';

/** Where the reader is writing. It outlives the row, which goes when it scrolls out of sight. */
export interface Composing {
  session: number;
  step: string;
  replyTo: string | null;
  hasHadFocus: boolean;
}

/** The comments in the file, and the reader's own that are in no file yet. */
export class Comments {
  readonly drafts = signal<DraftComment[]>([]);
  readonly author = signal('');
  readonly composing = signal<Composing | null>(null);
  readonly text = signal('');
  /** False once the browser has refused to store the draft. */
  readonly isKept = signal(true);
  private stored: Promise<void>;

  constructor(private readonly replay: ReplayData) {
    this.stored = this.load();
    // Another tab may be commenting on the same replay.
    addEventListener('storage', () => this.load());
  }

  private async load(): Promise<void> {
    const { author, comments, unsent } = await readDraft(this.replay);
    this.author.value ||= author;
    if (!this.composing.value) this.text.value = unsent;
    if (this.isKept.value) this.drafts.value = comments;
  }

  private setDrafts(comments: DraftComment[]): void {
    this.drafts.value = comments;
    // In order, since encrypting takes time.
    this.stored = this.stored.then(async () => {
      this.isKept.value = await writeDraft(this.replay, {
        author: this.author.value,
        comments,
        unsent: this.text.value,
      });
    });
  }

  type(text: string): void {
    this.text.value = text;
    this.setDrafts(this.drafts.value);
  }

  private headerOf = (session: number) => this.replay.manifest.sessions[session]?.header;

  of(number: number): Comment[] {
    const { id, comments = [] } = this.headerOf(number) ?? {};
    const own = this.drafts.value.flatMap(({ session, ...comment }) => (session === id ? [comment] : []));
    return distinctComments([...comments, ...own]);
  }

  isDraft = (session: number, id: string): boolean => !this.headerOf(session)?.comments.some((each) => each.id === id);

  compose(session: number, step: string, replyTo: string | null = null): void {
    this.composing.value = { session, step, replyTo, hasHadFocus: false };
  }

  /** Adds what has been typed, to the event with this id. */
  post(event: string): void {
    const [composing, text] = [this.composing.value, this.text.value.trim()];
    if (!composing || !text) return;
    const { step, replyTo } = composing;
    const session = this.headerOf(composing.session)?.id ?? '';
    const author = this.author.value.trim() || 'Anonymous';
    this.setDrafts([
      ...this.drafts.value,
      { id: randomId(), session, event, step, replyTo, author, time: new Date().toISOString(), text },
    ]);
    this.text.value = '';
    this.composing.value = null;
  }

  remove(id: string): void {
    this.setDrafts(this.drafts.value.filter((comment) => comment.id !== id));
  }
}
