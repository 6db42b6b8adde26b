import { signal } from '@preact/signals';
import type { StepIndex } from '@vibe-replay/replay-file';
import type { Reader } from '../replay/reader.ts';
import { lookupRun } from '../replay/rows.ts';
import type { Copy } from '../share/copy.ts';

const CHECK_MS = 200;

/** Set while a running session's new steps wait for a comment to be finished. */
export const isPaused = signal(false);

export const isComposing = (): boolean => !!document.querySelector('.composer');

const isGrouped = (index: StepIndex, at: number): boolean => {
  const { start, end } = lookupRun(index, at);
  return end - start > 1;
};

/** Whether the new steps leave this one, and what is above it, as they are. */
async function spares({ index, session }: Reader, next: StepIndex, step: string): Promise<boolean> {
  const at = index.value.steps.indexOf(step);
  return (
    next.marks.startsWith(index.value.marks.slice(0, at + 1)) &&
    isGrouped(next, at) === isGrouped(index.value, at) &&
    session.isUnchangedUpTo(at).catch(() => false)
  );
}

/** Holds back new steps that would move or fold an open comment box, until it closes or the reader makes an edit. */
export async function waitForTyping({ comments, shown }: Copy, reader: Reader, next: StepIndex): Promise<void> {
  const step = comments.composingAt(reader.session.number);
  if (!step || (await spares(reader, next, step))) return;
  while (isComposing() && !shown.pending.value) {
    isPaused.value = true;
    await new Promise((resolve) => setTimeout(resolve, CHECK_MS));
  }
  isPaused.value = false;
}
