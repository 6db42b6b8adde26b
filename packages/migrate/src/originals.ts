import { claudeCode, type Listing, NO_PROGRESS } from '@vibe-replay/discovery';
import { convertPlan } from '@vibe-replay/discovery/cursor-plans';
import { fields, list, messageOf, parseJson, string } from '@vibe-replay/model';
import { type Host, readText, statOf } from '@vibe-replay/platform';
import type { ChatRecord } from './manifest.ts';

const GONE = 'its original is gone, so this only copy is kept';
const LESS = 'its original now lacks some of it, so this copy is kept';

const unreadable = (error: unknown): string => `kept, since its original cannot be read: ${messageOf(error)}`;

const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim());

/** Whether `original` has each piece of `copy`, at least as often. */
function holdsAll(original: string[], copy: string[]): boolean {
  const counts = new Map<string, number>();
  for (const piece of original) counts.set(piece, (counts.get(piece) ?? 0) + 1);
  return copy.every((piece) => {
    const left = counts.get(piece) ?? 0;
    counts.set(piece, left - 1);
    return left > 0;
  });
}

/** The images and the lines of text in a transcript's messages. A summary only repeats them. */
function piecesOf(records: string[]): string[] {
  return records.flatMap((record) => {
    const { message, isCompactSummary } = fields(parseJson(record));
    const { content } = fields(isCompactSummary ? null : message);
    if (typeof content === 'string') return linesOf(content);
    return list(content)
      .map(fields)
      .flatMap(({ text, source }) => linesOf(string(text) ?? string(fields(source).data) ?? ''));
  });
}

/** Why a migrated chat's file has to stay. Null if migrating its original again would give all of it. */
export async function whyChatStays(
  path: string,
  { sessionId, cwd }: ChatRecord,
  original: Listing | undefined,
  host: Host,
): Promise<string | null> {
  if (!original) return GONE;
  try {
    const copy = linesOf(readText(path));
    // The text names the copy's folder, which after a move that failed is not the one in the manifest.
    const writtenFor = string(fields(parseJson(copy[1] ?? '')).cwd) ?? cwd;
    const writer = await claudeCode.writer();
    const { lines } = writer.transcriptOf(await original.load(NO_PROGRESS), sessionId, writtenFor, host.now());
    return holdsAll(piecesOf(lines), piecesOf(copy)) ? null : LESS;
  } catch (error) {
    return unreadable(error);
  }
}

/** The same for a plan. A to-do that has been ticked since is still there. */
export function whyPlanStays(path: string, original: string): string | null {
  if (!statOf(original)) return GONE;
  const unticked = (text: string): string[] => linesOf(text.replace(/^- \[.\] /gm, '- '));
  try {
    return holdsAll(unticked(convertPlan(readText(original))), unticked(readText(path))) ? null : LESS;
  } catch (error) {
    return unreadable(error);
  }
}
