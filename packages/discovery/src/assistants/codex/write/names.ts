import { appendFileSync, rmSync } from 'node:fs';
import { cannotWrite } from '@vibe-replay/model';
import { causeOf, isFile, readText, statOf } from '@vibe-replay/platform';
import { lineOf } from '../../../kit/conversation/conversation.ts';

/** Gives a thread its name in the picker, unless it has one. A running Codex appends to this list too, so it is never replaced. */
export function addName(index: string, id: string, name: string, now: number): void {
  const text = isFile(index) ? readText(index) : '';
  if (text.split('\n').some((line) => line.includes(id) && line.trimEnd().endsWith('}'))) return;
  const line = lineOf({ id, thread_name: name, updated_at: new Date(now).toISOString() });
  try {
    // A line that was cut short must not swallow this one.
    appendFileSync(index, text && !text.endsWith('\n') ? `\n${line}` : line, { mode: 0o600 });
  } catch (error) {
    if (statOf(index)?.size === 0) rmSync(index, { force: true });
    throw cannotWrite(index, causeOf(error), '', 'unwritable');
  }
}
