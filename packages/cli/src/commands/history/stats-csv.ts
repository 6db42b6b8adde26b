import type { Figures, UsageReport } from '@vibe-replay/history';
import { plainText } from '@vibe-replay/model';

type Cell = string | number | boolean | null | undefined;

function cell(value: Cell): string {
  if (typeof value !== 'string') return String(value ?? '');
  const name = plainText(value);
  // A spreadsheet would run a branch or project whose name looks like a formula.
  const text = /^\s*[=+@-]|^[\t\r]/.test(name) ? `'${name}` : name;
  return /[",;\r\n\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function columnsOf({ tokens, unpriced, unrecorded, ...figures }: Figures): Record<string, Cell> {
  return {
    ...figures,
    inputTokens: tokens?.input,
    outputTokens: tokens?.output,
    cacheReadTokens: tokens?.cacheRead,
    cacheWriteTokens: tokens?.cacheWrite,
    unpricedTokens: unpriced.tokens,
    unrecordedSessions: unrecorded.sessions,
    partialSessions: unrecorded.partialSessions,
  };
}

const NAMING = ['title', 'source', 'project', 'updatedAt'];

export const statsCsv = ({ by, totals, groups }: UsageReport): string =>
  [
    [by, ...(by === 'session' ? NAMING : []), ...Object.keys(columnsOf(totals))],
    ...groups.map(({ key, ...figures }) => [key, ...Object.values(columnsOf(figures))]),
  ]
    .map((row) => row.map(cell).join(','))
    .join('\n');
