import {
  EXACT_BYTES,
  type FileChange,
  type FileEdit,
  type FileVersion,
  type KnownBy,
  type SessionEvent,
} from '../session/types.ts';
import { Blame } from './blame.ts';
import type { Content, Contents } from './contents.ts';
import { type CountedEdit, countChange } from './edit-counts.ts';
import { countLines, type LineCounts, netHunks } from './hunks.ts';
import type { Shown } from './reads.ts';
import { detached, spliceBetween } from './splice.ts';

const LEAST_KNOWN_FIRST: KnownBy[] = ['name', 'diff', 'command'];

export const leastKnown = (edits: FileEdit[]): KnownBy | undefined =>
  LEAST_KNOWN_FIRST.find((way) => edits.some(({ knownBy }) => knownBy === way));

/** Whether the lines that an edit says it replaced stand where it says. Assistants print tabs as spaces. */
function fits(content: string, edit: FileEdit): boolean {
  const placed = edit.hunks.filter((hunk) => hunk.oldStart);
  const lines = placed.length ? content.split('\n') : [];
  return placed.every(({ diff, oldStart }) =>
    diff
      .split('\n')
      .filter((line) => line[0] !== '+')
      .every((line, offset) => line.slice(1).trim() === lines[(oldStart ?? 1) - 1 + offset]?.trim()),
  );
}

function contentAround(edit: FileEdit, carried: Content, contents: Contents): { before: Content; after: Content } {
  const { before: recorded, after, apply } = contents.of(edit);
  let before = recorded;
  if (before === undefined && edit.action === 'create') before = null;
  // Something else may have changed the file since it was last seen.
  else if (
    before === undefined &&
    (carried === null ? edit.action === 'write' || edit.knownBy : carried !== undefined && fits(carried, edit))
  )
    before = carried;
  if (edit.action === 'delete') return { before, after: null };
  return { before, after: after !== undefined || before === undefined ? after : apply?.(before ?? '') };
}

const stateOf = (content: Content): FileVersion['state'] =>
  content === undefined ? 'unknown' : content === null ? 'absent' : 'known';

/** The file before its first edit. What the assistant kept of it is from after any shell command. */
function baseOf(edit: FileEdit, read: Shown | undefined, contents: Contents): { base: Content; inexact?: boolean } {
  const recorded = contentAround(edit, undefined, contents).before;
  // A patch can add a file that is there already.
  if (recorded === null && read && !edit.knownBy) return { base: read.text, inexact: read.inexact };
  if (recorded !== undefined) return { base: recorded };
  const kept = edit.knownBy ? undefined : contentAround(edit, contents.baseOf(edit.path), contents).before;
  if (kept !== undefined) return { base: kept };
  const isNew = edit.action === 'write' && contents.isNew(edit.path) && contents.of(edit).after !== undefined;
  if (!read) return { base: isNew ? null : undefined };
  const { before, after } = contentAround(edit, read.text, contents);
  // A read that the edit does not fit is out of date.
  return after === undefined && contents.of(edit).apply ? { base: undefined } : { base: before, inexact: read.inexact };
}

/** One file, followed through a session's edits. */
export class FileHistory {
  private readonly applied: { edit: FileEdit; step: string }[] = [];
  private readonly versions: FileVersion[];
  private readonly base: Content;
  /** Only a file whose base is known can have a net diff to explain. */
  private readonly blame: Blame | undefined;
  private content: Content;
  private lastKnown: string;
  private changedOutside = false;
  private unconfirmed = false;
  private unknownAfter: string | undefined;
  /** Whether the content stems from a read that may not be the file's very bytes. */
  private isFromRead: boolean;
  /** Whether the session's own steps spelled out all of the content. */
  private isOwn: boolean;

  constructor(
    private readonly first: FileEdit,
    read: Shown | undefined,
    private readonly contents: Contents,
  ) {
    const { base, inexact = false } = baseOf(first, read, contents);
    const doubt = contents.doubtOf(first);
    this.base = base;
    this.content = base;
    this.lastKnown = base ?? '';
    this.isFromRead = inexact;
    this.isOwn = base === null;
    this.blame = base === undefined ? undefined : new Blame(base ?? '');
    this.versions = [
      {
        step: null,
        state: stateOf(base),
        splice: { line: 0, removed: 0, text: base ?? '' },
        ...((doubt?.before || inexact) && { inexact: true }),
        ...(doubt?.bytes && { [EXACT_BYTES]: doubt.bytes }),
      },
    ];
  }

  /** The content, if the session wrote all of it. A copy of any other would give away lines that no step showed. */
  get ownContent(): string | undefined {
    return (this.isOwn && !this.versions.at(-1)?.inexact && this.content) || undefined;
  }

  get isUnknown(): boolean {
    return !!this.unknownAfter;
  }

  apply(edit: FileEdit, event: SessionEvent): void {
    const { step } = event;
    const { before, after } = contentAround(edit, this.content, this.contents);
    const drifted = this.applied.length > 0 && before !== undefined && (before ?? '') !== this.lastKnown;
    this.changedOutside ||= drifted && this.content !== undefined;
    if (drifted && after !== undefined) {
      if (before === this.base) this.blame?.restart();
      else this.blame?.apply(spliceBetween(this.lastKnown, before ?? ''), this.unknownAfter ?? null);
    }
    const isWhole = edit.action !== 'modify' && after !== undefined;
    this.isOwn = isWhole || (this.isOwn && !drifted && after !== undefined);
    this.isFromRead &&= !isWhole && !drifted;
    this.unknownAfter = after !== undefined ? undefined : edit.knownBy === 'name' ? step : this.unknownAfter;
    this.unconfirmed ||= !!edit.unconfirmed || (event.type === 'tool' && event.outcome === 'unknown');
    this.applied.push({ edit, step });
    this.addVersion(step, after, drifted ? (before ?? '') : this.lastKnown, !!this.contents.doubtOf(edit)?.after);
  }

  /** A whole read tells what a command left in a file whose base is known. */
  see({ text, inexact }: Shown): void {
    const step = this.unknownAfter;
    if (!step || this.base === undefined || this.applied.at(-1)?.step !== step) return;
    this.unknownAfter = undefined;
    this.isFromRead = inexact;
    this.changedOutside ||= text !== this.lastKnown;
    this.versions.pop();
    this.addVersion(step, text, this.lastKnown, false);
  }

  private addVersion(step: string, content: Content, before: string, inexact: boolean): void {
    const text = content === undefined ? this.lastKnown : (content ?? '');
    const difference = spliceBetween(this.lastKnown, text);
    if (content !== undefined)
      this.blame?.apply(before === this.lastKnown ? difference : spliceBetween(before, text), step);
    this.content = content;
    this.lastKnown = text;
    this.versions.push({
      step,
      state: stateOf(content),
      ...((inexact || this.isFromRead) && { inexact: true }),
      splice: { ...difference.splice, text: detached(difference.splice.text, text) },
    });
  }

  private status(removedAt: string | null): FileChange['status'] {
    const { base, content, first } = this;
    // A removal that could not fail does not show that the file was there.
    const mayBeNew = first.action === 'write' || (first.action === 'delete' && first.unconfirmed && content !== null);
    const status = base === null ? 'created' : base === undefined && mayBeNew ? 'written' : 'modified';
    // What the session made and a command cleared away is no deletion.
    return content === null && (!removedAt || status === 'modified') ? 'deleted' : status;
  }

  /** With no net diff: from the base to the last known content where there are both, and edit by edit after that. */
  private countsByEdits(): LineCounts {
    const { base, lastKnown, versions } = this;
    const edits: CountedEdit[] = this.applied.map(({ edit }) => edit);
    const isNew = base === null || this.status(null) === 'written';
    const known = versions.findLastIndex(({ state }) => state !== 'unknown');
    if (known < 1 || base === undefined) return countChange(edits, isNew);
    const soFar: CountedEdit = { action: 'modify', hunks: netHunks(base ?? '', lastKnown) };
    return countChange([soFar, ...edits.slice(known)], isNew);
  }

  change(): FileChange {
    const { base, content, applied, unknownAfter, blame } = this;
    const isNet = blame && content !== undefined;
    const hunks = isNet
      ? netHunks(base ?? '', content ?? '').map((hunk) => ({ ...hunk, steps: blame.stepsOf(hunk) }))
      : applied.flatMap(({ edit, step }) => edit.hunks.map((hunk) => ({ ...hunk, steps: [step] })));
    const last = applied.at(-1);
    const removedAt = last?.edit.knownBy && last.edit.action === 'delete' ? last.step : null;
    const knownBy = leastKnown(applied.map(({ edit }) => edit));
    return {
      path: this.first.path,
      status: this.status(removedAt),
      basis: isNet ? 'net' : 'edits',
      ...(isNet ? countLines(hunks) : this.countsByEdits()),
      steps: [...new Set(applied.map(({ step }) => step))],
      removedAt,
      ...(knownBy && { knownBy }),
      ...(unknownAfter && { unknownAfter }),
      changedOutside: this.changedOutside,
      unconfirmed: this.unconfirmed,
      masked: false,
      trimmed: false,
      hunks,
      versions: this.versions,
    };
  }
}
