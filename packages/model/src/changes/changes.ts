import { isToolCall, liveEvents, wentWrong } from '../session/events.ts';
import {
  EXACT_BYTES,
  type FileChange,
  type FileEdit,
  type FileVersion,
  type SessionEvent,
  type ToolCall,
} from '../session/types.ts';
import { pathKey } from '../text/paths.ts';
import { Blame } from './blame.ts';
import type { Content, Contents } from './contents.ts';
import { countLines, netHunks } from './hunks.ts';
import { removedBy } from './removals.ts';
import { applySplice, detached, spliceBetween } from './splice.ts';

interface Applied {
  edit: FileEdit;
  call: ToolCall;
}

/** Calls that took effect, by time: parallel sub-agents are stored one after another, but ran side by side. */
function effectiveCalls(events: SessionEvent[]): ToolCall[] {
  const calls = liveEvents(events)
    .filter(isToolCall)
    .filter((call) => !wentWrong(call));
  const nested = calls.some((call) => call.kind === 'edit' && call.step.includes('.'));
  const timed = calls.every((call) => call.time && !call.timeInferred);
  return nested && timed ? calls.sort((a, b) => Date.parse(a.time ?? '') - Date.parse(b.time ?? '')) : calls;
}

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
  // A shell command may have changed the file since it was last seen.
  else if (
    before === undefined &&
    (carried === null ? edit.action === 'write' : carried !== undefined && fits(carried, edit))
  )
    before = carried;
  if (edit.action === 'delete') return { before, after: null };
  return { before, after: after !== undefined || before === undefined ? after : apply?.(before ?? '') };
}

const stateOf = (content: Content): FileVersion['state'] =>
  content === undefined ? 'unknown' : content === null ? 'absent' : 'known';

function changeOf(applied: [Applied, ...Applied[]], contents: Contents): FileChange {
  const { path, action } = applied[0].edit;
  const first = contentAround(applied[0].edit, undefined, contents);
  const { before: base, after: firstAfter } =
    first.before === undefined ? contentAround(applied[0].edit, contents.baseOf(path), contents) : first;
  const blame = new Blame(base ?? '');
  const doubt = contents.doubtOf(applied[0].edit);
  const versions: FileVersion[] = [
    {
      step: null,
      state: stateOf(base),
      splice: { line: 0, removed: 0, text: base ?? '' },
      ...(doubt?.before && { inexact: true }),
      ...(doubt?.bytes && { [EXACT_BYTES]: doubt.bytes }),
    },
  ];
  let [content, lastKnown]: [Content, string] = [base, base ?? ''];
  let changedOutside = false;

  applied.forEach(({ edit, call }, index) => {
    const { before, after } = index ? contentAround(edit, content, contents) : { before: base, after: firstAfter };
    const drifted = before !== undefined && (before ?? '') !== lastKnown;
    changedOutside ||= drifted && content !== undefined;
    content = after;
    const difference = spliceBetween(lastKnown, after === undefined ? lastKnown : (after ?? ''));
    if (drifted && after !== undefined) {
      if (before === base) blame.restart();
      else blame.apply(spliceBetween(lastKnown, before ?? ''), null);
      blame.apply(spliceBetween(before ?? '', after ?? ''), call.step);
    } else blame.apply(difference, call.step);
    if (after !== undefined) lastKnown = after ?? '';
    versions.push({
      step: call.step,
      state: stateOf(after),
      ...(contents.doubtOf(edit)?.after && { inexact: true }),
      splice: { ...difference.splice, text: detached(difference.splice.text) },
    });
  });

  const isNet = base !== undefined && content !== undefined;
  const hunks = isNet
    ? netHunks(base ?? '', content ?? '').map((hunk) => ({ ...hunk, steps: blame.stepsOf(hunk) }))
    : applied.flatMap(({ edit, call }) => edit.hunks.map((hunk) => ({ ...hunk, steps: [call.step] })));
  const written = base === undefined && action === 'write';
  return {
    path,
    status: content === null ? 'deleted' : base === null ? 'created' : written ? 'written' : 'modified',
    basis: isNet ? 'net' : 'edits',
    ...countLines(hunks),
    steps: [...new Set(applied.map(({ call }) => call.step))],
    removedAt: null,
    changedOutside,
    unconfirmed: applied.some(({ call }) => call.outcome === 'unknown'),
    masked: false,
    trimmed: false,
    hunks,
    versions,
  };
}

/** What is different in each file now. Failed, rejected and abandoned edits do not count; sub-agents' do. */
export function changesOf(events: SessionEvent[], contents: Contents, project: string | null): FileChange[] {
  const byFile = new Map<string, [Applied, ...Applied[]]>();
  const removals = new Map<string, string>();
  for (const call of effectiveCalls(events)) {
    if (call.kind === 'shell' && call.command.includes('rm ')) {
      for (const key of removedBy(call.command, [...byFile.keys()], project ?? ''))
        if (!removals.has(key)) removals.set(key, call.step);
    }
    for (const edit of call.kind === 'edit' ? call.edits : []) {
      if (!edit.path || contents.isIgnored(edit.path)) continue;
      const key = pathKey(edit.path);
      removals.delete(key);
      if (!byFile.get(key)?.push({ edit, call })) byFile.set(key, [{ edit, call }]);
    }
  }
  return [...byFile]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, applied]) => ({ ...changeOf(applied, contents), removedAt: removals.get(key) ?? null }));
}

/** The file's content at one of its versions. */
export function contentAt(versions: FileVersion[], index: number): Content {
  const state = versions[index]?.state;
  if (state !== 'known') return state === 'absent' ? null : undefined;
  return versions.slice(0, index + 1).reduce((content, { splice }) => applySplice(content, splice), '');
}
