import { baseName, linesOf, plainText, type SessionEvent, type ToolCall } from '@vibe-replay/model';
import { diffLines } from '../../text/diff-lines.ts';
import type { Line } from '../../text/line.ts';

export const LINES_AROUND = 2;

/** A call's edits of a file, or else the text that it spelled out. */
function linesIn(call: ToolCall, path: string): Line[] {
  const edits = ('edits' in call && call.edits?.filter((edit) => baseName(edit.path) === baseName(path))) || [];
  const edited = edits.flatMap(({ hunks }) => diffLines(hunks));
  if (edited.length) return edited;
  const spelled =
    call.kind === 'shell' ? call.command : call.kind === 'plan' ? call.plan : call.kind === 'agent' ? call.brief : '';
  return linesOf(plainText(spelled)).map((text) => ({ text }));
}

/**
 * The part of a step that spells out a line, so that the reader can check the link. `around` is that line in the middle
 * of its neighbours, which tell it from others like it. Empty if the step has no such line.
 */
export function excerptOf(event: SessionEvent, path: string, around: (string | undefined)[]): Line[] {
  const lines = event.type === 'tool' ? linesIn(event, path) : [];
  const isAlike = (at: number, offset: number): boolean =>
    lines[at + offset - LINES_AROUND]?.text.trim() === around[offset]?.trim();
  const likeness = (at: number): number => around.filter((_, offset) => isAlike(at, offset)).length;
  const isWritten = ({ kind, numbers }: Line): boolean => kind === 'added' || !numbers;
  const places = lines.flatMap((line, at) => (isWritten(line) && isAlike(at, LINES_AROUND) ? at : []));
  const [best] = places.sort((a, b) => likeness(b) - likeness(a));
  if (best === undefined) return [];
  const shown = lines.slice(Math.max(0, best - LINES_AROUND), best + LINES_AROUND + 1);
  // There is little room beside the diff, so line numbers and the common indentation go.
  const indent = Math.min(
    ...shown.flatMap(({ text, kind }) => (text.trim() && kind !== 'heading' ? text.search(/\S/) : [])),
  );
  return shown.map(({ text, kind, numbers }) => ({
    text: kind === 'heading' ? text : text.slice(indent),
    kind,
    numbers: numbers && [null, null],
  }));
}
