import { computed, type Signal, signal } from '@preact/signals';
import { type FileChange, messageOf, type SessionEvent } from '@vibe-replay/model';
import { partName, type SessionEntry, type SessionParts } from '@vibe-replay/replay-file';
import { inflate } from './inflate.ts';
import type { ReplayData } from './replay-data.ts';

/** Enough for any screen and its neighbours, so that reading a huge session does not hold all of it. */
const KEPT_PARTS = 48;

/** One session of a replay. Its parts are inflated when a view first reads them. */
export class SessionData {
  /** Why some part could not be read. */
  readonly damage = signal<string | null>(null);
  private readonly shown: Signal<SessionEntry>;
  /** The position of each chunk's first event. */
  private readonly chunkStarts = computed(() => {
    const starts = [0];
    for (const count of this.entry.chunks) starts.push((starts.at(-1) ?? 0) + count);
    return starts.slice(0, -1);
  });
  private readonly images = new Map<string, Signal<string>>();
  private readonly parts = new Map<string, Signal<unknown>>();

  constructor(
    readonly replay: ReplayData,
    entry: SessionEntry,
    readonly number: number,
  ) {
    this.shown = signal(entry);
  }

  get entry(): SessionEntry {
    return this.shown.value;
  }

  /** Reads the parts in use again, for a session that has changed. Gives a function that shows them all at once. */
  async reload(): Promise<() => void> {
    const entry = this.replay.manifest.sessions[this.number] ?? this.entry;
    const fresh = new Map<string, unknown>();
    for (const name of [...this.parts.keys()]) {
      const [kind, chunk] = name.split('/');
      // A session that was rewound or cut has fewer parts.
      fresh.set(name, await this.load(kind as keyof SessionParts, Number(chunk)).catch(() => undefined));
    }
    return () => {
      for (const [name, part] of this.parts) {
        if (fresh.get(name)) part.value = fresh.get(name);
        else if (fresh.has(name)) this.parts.delete(name);
      }
      this.shown.value = entry;
      this.damage.value = null;
    };
  }

  async load<Kind extends keyof SessionParts>(kind: Kind, chunk = 0): Promise<SessionParts[Kind]> {
    const base64 = await this.replay.part(partName.of(this.number, kind, chunk));
    return inflate<SessionParts[Kind]>(base64).catch(() => {
      throw new Error('Part of this file is damaged. Ask for a new copy.');
    });
  }

  report = (error: unknown): void => {
    this.damage.value = messageOf(error);
  };

  /** Undefined until the part is inflated, at which point a component that read it renders again. */
  read<Kind extends keyof SessionParts>(kind: Kind, chunk = 0): SessionParts[Kind] | undefined {
    const name = `${kind}/${chunk}`;
    const known = this.parts.get(name);
    const part = known ?? signal<unknown>();
    this.parts.delete(name);
    this.parts.set(name, part);
    if (!known) {
      this.load(kind, chunk).then((value) => {
        // A reload may have been quicker, and holds the newer part.
        part.value ??= value;
      }, this.report);
      // A view's own summary is small, and dropping it would restart the view.
      const oldest = [...this.parts.keys()].find((key) => /^(?:events|change)\//.test(key));
      if (oldest && this.parts.size > KEPT_PARTS) this.parts.delete(oldest);
    }
    return part.value as SessionParts[Kind] | undefined;
  }

  /** The event at a position in reading order. */
  eventAt(position: number): SessionEvent | undefined {
    const starts = this.chunkStarts.value;
    const chunk = starts.findLastIndex((start) => start <= position);
    return this.read('events', chunk)?.[position - (starts[chunk] ?? 0)];
  }

  /** The event of a step, once its parts are inflated. */
  eventOf(step: string): SessionEvent | undefined {
    const position = this.read('index')?.steps.indexOf(step) ?? -1;
    return position < 0 ? undefined : this.eventAt(position);
  }

  /** A changed file, by its place in the `files` part. */
  changeAt(file: number): FileChange | undefined {
    const { filesPerPart = 1 } = this.entry;
    return [this.read('change', Math.floor(file / filesPerPart))].flat()[file % filesPerPart];
  }

  async loadChanges(): Promise<FileChange[]> {
    const { files, filesPerPart = 1 } = this.entry;
    const parts = Array.from({ length: Math.ceil(files / filesPerPart) }, (_, part) => this.load('change', part));
    return (await Promise.all(parts)).flat();
  }

  /** Whether the replay still has the events that are shown, from the start of this position's chunk up to it. */
  async isUnchangedUpTo(position: number): Promise<boolean> {
    const starts = this.chunkStarts.value;
    const chunk = starts.findLastIndex((start) => start <= position);
    const text = (events?: SessionEvent[]): string =>
      JSON.stringify(events?.slice(0, position - (starts[chunk] ?? 0) + 1));
    return text(this.read('events', chunk)) === text(await this.load('events', chunk));
  }

  async loadImage(id: string): Promise<void> {
    const type = this.entry.images.find((image) => image.id === id)?.mediaType;
    this.image(id).value ||= `data:${type};base64,${await this.replay.part(partName.image(this.number, id))}`;
  }

  /** An image's URL, which is empty until it has been loaded. */
  image(id: string): Signal<string> {
    const url = this.images.get(id) ?? signal('');
    this.images.set(id, url);
    return url;
  }
}
