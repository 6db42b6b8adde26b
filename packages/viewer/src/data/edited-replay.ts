import { signal } from '@preact/signals';
import { messageOf } from '@vibe-replay/model';
import type { Manifest } from '@vibe-replay/replay-file';
import { partsOf } from './derive.ts';
import type { Contents } from './derive.worker.ts';
import type { ReplayData } from './replay-data.ts';

async function replayOf(edited: Contents, original: ReplayData): Promise<ReplayData> {
  const { manifest, parts } = await partsOf(edited, original);
  const contents = new Map(parts);
  return { manifest, part: async (name) => (await contents.get(name)?.()) ?? '' };
}

/** Makes the views read the replay again. `hasGrown` tells a running session's new steps from the reader's edit. */
type Show = (hasGrown: boolean) => Promise<void>;

/**
 * The replay with the reader's masks and omissions. The views read nothing else, so whatever they show, find, print,
 * copy or download is masked alike.
 */
export class EditedReplay implements ReplayData {
  readonly isServed?: boolean;
  /** How many edits the views do not show yet. */
  readonly pending = signal(0);
  /** Why the last edit cannot be shown. */
  readonly fault = signal<string | null>(null);
  /** Resolves when the views show every edit so far. */
  settled: Promise<void> = Promise.resolve();
  private current: ReplayData;
  private show: Show | null = null;

  /** `edited` gives what to show, or null while the reader has changed nothing. */
  constructor(
    private readonly original: ReplayData,
    private readonly edited: () => Promise<Contents | null>,
  ) {
    this.current = original;
    this.isServed = original.isServed;
  }

  get manifest(): Manifest {
    return this.current.manifest;
  }

  part = (name: string): Promise<string> => this.current.part(name);

  private async rebuild(hasGrown: boolean): Promise<void> {
    const contents = await this.edited();
    this.current = contents ? await replayOf(contents, this.original) : this.original;
    await this.show?.(hasGrown);
  }

  /** Takes in an edit. Of several that wait, only the last is worked out. */
  refresh(): void {
    this.pending.value++;
    this.settled = this.settled.then(async () => {
      try {
        if (this.pending.value === 1) await this.rebuild(false);
        this.fault.value = null;
      } catch (error) {
        this.fault.value = `The page does not show what you masked or left out. ${messageOf(error)}`;
      }
      this.pending.value--;
    });
  }

  /** Calls `show` after each edit, and as a running session grows. Gives a function that stops it. */
  watch(show: Show): () => void {
    this.show = show;
    const stop = this.original.follow?.(() => {
      const rebuilt = this.settled.then(() => this.rebuild(true));
      // The follower reports its own failure.
      this.settled = rebuilt.catch(() => {});
      return rebuilt;
    });
    return () => {
      if (this.show === show) this.show = null;
      stop?.();
    };
  }
}
