import { fields, list, records, whole } from '@vibe-replay/model';

/**
 * Applies the editor's line edits to V0, its name for a file as the chat first saw it.
 * Undefined if they are missing or do not fit it.
 */
export function withLineEdits(original: string | null | undefined, edits: unknown): string | undefined {
  if (typeof original !== 'string' || !Array.isArray(edits)) return undefined;
  const ending = original.includes('\r\n') ? '\r\n' : '\n';
  let lines = original.split(ending);
  const ranges = records(edits).map(({ original: range, modified }) => ({
    start: (whole(fields(range).startLineNumber) ?? 0) - 1,
    end: (whole(fields(range).endLineNumberExclusive) ?? 0) - 1,
    modified: list(modified).map(String),
  }));
  // From the bottom up, so that each range still means what it meant.
  for (const { start, end, modified } of ranges.sort((a, b) => b.start - a.start)) {
    if (start < 0 || end < start || end > lines.length) return undefined;
    lines = lines.slice(0, start).concat(modified, lines.slice(end));
  }
  return lines.join(ending);
}
