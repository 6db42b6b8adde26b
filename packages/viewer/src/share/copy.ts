import { signal } from '@preact/signals';
import { fields, mainStep, mergeComments, type Session, titleOf } from '@vibe-replay/model';
import { inRanges, maskTexts, type Omission, parseRanges, select } from '@vibe-replay/privacy';
import { assembleSession, type Manifest } from '@vibe-replay/replay-file';
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { Comments } from '../comments/comments.ts';
import { inflate } from '../data/inflate.ts';
import type { ReplayData } from '../data/replay-data.ts';

/** What the reader has chosen for one session. */
export interface Choices {
  /** As typed. Empty for all of them. */
  steps: string;
  title: string;
  omit: Omission[];
  droppedSteps: string[];
  droppedImages: string[];
}

const NO_CHOICES: Choices = { steps: '', title: '', omit: [], droppedSteps: [], droppedImages: [] };

export const toggled = <Item>(items: Item[], item: Item): Item[] =>
  items.includes(item) ? items.filter((each) => each !== item) : [...items, item];

/** The copy of this replay that the reader is preparing. The open file itself never changes. */
export class Copy {
  readonly comments: Comments;
  /** Texts to mask, in every session. They are secrets, so they are not kept in the browser's storage. */
  readonly masks = signal<string[]>([]);
  private readonly choices = signal<Record<number, Choices>>({});
  private readonly loading = new WeakMap<Manifest, Promise<Session[]>>();

  constructor(readonly replay: ReplayData) {
    this.comments = new Comments(replay);
  }

  choicesOf = (session: number): Choices => this.choices.value[session] ?? NO_CHOICES;

  choose(session: number, change: Partial<Choices>): void {
    this.choices.value = { ...this.choices.value, [session]: { ...this.choicesOf(session), ...change } };
  }

  addMask(text: string): void {
    if (text.trim()) this.masks.value = [...new Set([...this.masks.value, text.trim()])];
  }

  leavesOut(session: number, step: string): boolean {
    const { steps, droppedSteps } = this.choicesOf(session);
    const ranges = parseRanges(steps);
    return (
      (!!ranges && !inRanges(ranges, mainStep(step))) ||
      droppedSteps.some((dropped) => `${step}.`.startsWith(`${dropped}.`))
    );
  }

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

  /** A session as it will be saved. Throws if the choices make no sense. */
  resultOf(whole: Session, number: number): Session {
    const { steps, title, ...choices } = this.choicesOf(number);
    const ranges = steps.trim() ? parseRanges(steps) : undefined;
    if (ranges === null) throw new Error('Give the steps as numbers, such as 5-20 or 1-4, 9-.');
    const { comments } = mergeComments(whole, this.comments.of(number));
    const chosen = select({ ...whole, comments }, { ...choices, steps: ranges });
    // A title cut from the first prompt can end in the middle of a text to mask, so it is made again.
    const isDerived = chosen.title === titleOf({ ...whole, title: '' });
    const masked = maskTexts({ ...chosen, title: title.trim() || (isDerived ? '' : chosen.title) }, this.masks.value);
    return { ...masked, title: titleOf(masked) };
  }
}

export const CopyContext = createContext<Copy | null>(null);

export function useCopy(): Copy {
  const copy = useContext(CopyContext);
  if (!copy) throw new Error('No replay is open.');
  return copy;
}
