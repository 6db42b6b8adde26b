import type { FileEdit, SessionEvent } from '../session/types.ts';
import { pathKey } from '../text/paths.ts';
import type { FileRead } from './reads.ts';
import { detached, sharedEnds } from './splice.ts';

/** A whole file: its text, null where it does not exist, or undefined where that is not known. */
export type Content = string | null | undefined;

/** What an assistant recorded of the whole file around one edit. */
export interface EditContent {
  before?: Content;
  after?: Content;
  /** Makes the edit, or gives undefined if it does not fit that content. */
  apply?(before: string): Content;
}

/** Where the recorded text around an edit may not be the file's very bytes. */
export interface Doubt {
  before: boolean;
  after: boolean;
  /** The file before the edit. */
  bytes?: Uint8Array;
}

/** Many states of one file, each kept as its difference from the one before. */
class States {
  private readonly deltas: { prefix: number; suffix: number; middle: string }[] = [];
  private last = '';
  private cursor = { index: -1, text: '' };

  add(text: string): number {
    const { prefix, suffix } = sharedEnds(this.last, text);
    this.last = text;
    const middle = text.slice(prefix, text.length - suffix);
    // A text that is mostly new is kept as it is, since the call that wrote it holds it anyway.
    const isMostlyNew = middle.length * 2 > text.length;
    const delta = isMostlyNew
      ? { prefix: 0, suffix: 0, middle: text }
      : { prefix, suffix, middle: detached(middle, text) };
    return this.deltas.push(delta) - 1;
  }

  /** Quick when states are asked for in the order in which they were added. */
  get(index: number): string {
    let { index: reached, text } = this.cursor.index > index ? { index: -1, text: '' } : this.cursor;
    while (reached < index) {
      const { prefix = 0, suffix = 0, middle = '' } = this.deltas[++reached] ?? {};
      text = text.slice(0, prefix) + middle + text.slice(text.length - suffix);
    }
    this.cursor = { index, text };
    return text;
  }
}

type Stored = number | null | undefined;

/** Holds whole files while a session is read, until its net changes are known. They never enter its events. */
export class Contents {
  private readonly states = new Map<string, States>();
  private readonly edits = new Map<FileEdit, Pick<EditContent, 'apply'> & { before: Stored; after: Stored }>();
  private readonly bases = new Map<string, () => Content>();
  private readonly doubts = new Map<FileEdit, () => Doubt>();
  private readonly ignored = new Set<string>();
  private readonly created = new Set<string>();
  /** What each step showed of a file. */
  readonly reads = new Map<SessionEvent, FileRead>();
  /** The shell commands that are known to change no file but those of their edits. */
  readonly contained = new Set<SessionEvent>();

  private statesOf(path: string): States {
    const states = this.states.get(path) ?? new States();
    this.states.set(path, states);
    return states;
  }

  record(edit: FileEdit, { before, after, apply }: EditContent): void {
    const store = (content: Content): Stored =>
      typeof content === 'string' ? this.statesOf(edit.path).add(content) : content;
    this.edits.set(edit, { before: store(before), after: store(after), apply });
  }

  of(edit: FileEdit): EditContent {
    const { before, after, apply } = this.edits.get(edit) ?? {};
    const load = (stored: Stored): Content =>
      typeof stored === 'number' ? this.statesOf(edit.path).get(stored) : stored;
    return { before: load(before), after: load(after), apply };
  }

  /** Where to look for a file's content before the session, if its first edit does not have it. The first offer stands. */
  offerBase(path: string, base: () => Content): void {
    if (!this.bases.has(pathKey(path))) this.bases.set(pathKey(path), base);
  }

  baseOf(path: string): Content {
    return this.bases.get(pathKey(path))?.();
  }

  /** Asked once the whole session is read, since a backup can be recorded after its edit. */
  doubt(edit: FileEdit, doubt: () => Doubt): void {
    this.doubts.set(edit, doubt);
  }

  doubtOf(edit: FileEdit): Doubt | undefined {
    return this.doubts.get(edit)?.();
  }

  /** For a file that git calls new, where the step that wrote it does not say so. */
  markNew(path: string): void {
    this.created.add(pathKey(path));
  }

  isNew(path: string): boolean {
    return this.created.has(pathKey(path));
  }

  /** For the assistant's own notes, which are no change to the project. */
  ignore(path: string): void {
    this.ignored.add(path);
  }

  isIgnored(path: string): boolean {
    return this.ignored.has(path);
  }
}

/** Replaces text literally, once or everywhere. Undefined if it is not there. */
export function replaceText(content: Content, old: string, replacement: string, all: boolean): string | undefined {
  if (typeof content !== 'string') return undefined;
  if (old === '') return content === '' ? replacement : undefined;
  const index = content.indexOf(old);
  if (index < 0) return undefined;
  return all
    ? content.split(old).join(replacement)
    : content.slice(0, index) + replacement + content.slice(index + old.length);
}
