import type { Listing } from '@vibe-replay/discovery';
import { type Figures, type Grouping, type UsageReport, usageReport } from '@vibe-replay/history';
import { activeText, caveatsOf, costText, tokensText } from '@vibe-replay/history/caveats';
import { formatNumber, formatUsd, oneLine, totalTokens } from '@vibe-replay/model';
import { withTilde } from '../../host.ts';
import { openLibrary } from '../../library.ts';
import { nonePassed, shortIds } from '../../terminal/listing-text.ts';
import { alignColumn } from '../../terminal/table.ts';
import { out, outputWidth, print, printJson, say } from '../../terminal/terminal.ts';
import type { HistoryOptions } from '../options.ts';
import { statsCsv } from './stats-csv.ts';

const BAR_WIDTH = 12;
const NONE = '–';

/** In a narrow terminal, columns give way from the lowest `priority` up. */
const COLUMNS: { heading: string; priority: number; only?: Grouping; text(figures: Figures): string }[] = [
  { heading: 'SESSIONS', priority: 5, text: ({ sessions }) => formatNumber(sessions) },
  { heading: 'CALLS', priority: 9, only: 'tool', text: ({ toolCalls }) => formatNumber(toolCalls) },
  { heading: 'FAILED', priority: 7, only: 'tool', text: ({ toolErrors }) => formatNumber(toolErrors) },
  { heading: 'TOKENS', priority: 6, text: (figures) => tokensText(figures) ?? NONE },
  {
    heading: 'CACHED',
    priority: 2,
    text: ({ cacheHitRate }) => (cacheHitRate === null ? NONE : `${Math.floor(cacheHitRate * 100)}%`),
  },
  {
    heading: 'SAVED',
    priority: 1,
    text: ({ cacheSavedUsd: usd }) => (usd === null ? NONE : (usd < 0 ? '−' : '') + formatUsd(Math.abs(usd))),
  },
  { heading: 'ACTIVE', priority: 4, text: (figures) => activeText(figures) ?? NONE },
  {
    heading: 'LINES',
    priority: 3,
    text: ({ linesAdded, linesRemoved }) =>
      linesAdded + linesRemoved ? `+${formatNumber(linesAdded)} −${formatNumber(linesRemoved)}` : NONE,
  },
  { heading: 'COMPACTED', priority: 0, text: ({ compactions }) => (compactions ? formatNumber(compactions) : NONE) },
  // A group can have no request of its own, as a tool that was never the first to be called.
  {
    heading: 'COST',
    priority: 8,
    text: (figures) => (figures.requests || figures.lowerBound ? costText(figures) : NONE),
  },
];

function barOf(share: number): string {
  const eighths = share && Math.max(1, Math.round(share * BAR_WIDTH * 8));
  return '█'.repeat(eighths >> 3) + ' ▏▎▍▌▋▊▉'.charAt(eighths & 7).trim();
}

/** A session is named by the start of its id, which opens it, and by its title. */
function labelsOf({ by, groups }: UsageReport, listings: Listing[]): string[] {
  if (by !== 'session') return groups.map(({ key }) => (key === null ? '(none)' : withTilde(key)));
  const short = new Map(shortIds(listings).map((id, index) => [listings[index]?.id, id]));
  return groups.map(({ key, title = '' }) => `${short.get(key ?? '') ?? key} ${oneLine(title, 50)}`);
}

function tableOf({ by, totals, groups }: UsageReport, names: string[], width: number): string[] {
  const measure = ({ toolCalls, costUsd, tokens, sessions }: Figures): number => {
    if (by === 'tool') return toolCalls;
    if (totals.costUsd) return costUsd ?? 0;
    if (totals.tokens) return tokens ? totalTokens(tokens) : 0;
    return sessions;
  };
  const largest = groups.reduce((most, group) => Math.max(most, measure(group)), 0) || 1;
  const labels = [by.toUpperCase(), ...names, 'Total'];
  const shown = COLUMNS.filter(
    ({ only = by, heading }) => only === by && !(by === 'session' && heading === 'SESSIONS'),
  );
  const columns = shown.map(({ heading, priority, text }) => {
    const cells = [heading, ...[...groups, totals].map(text)];
    const size = cells.reduce((most, each) => Math.max(most, each.length), 0);
    return { priority, size, cells: cells.map((each) => `  ${each.padStart(size)}`) };
  });
  const room = (): number => width - BAR_WIDTH - 2 - columns.reduce((sum, { size }) => sum + size + 2, 0);
  const longest = labels.reduce((most, label) => Math.max(most, label.length), 0);
  const wanted = Math.min(by === 'session' ? 48 : 24, longest);
  while (room() < wanted && columns.length > 1) {
    const least = columns.findIndex(({ priority }) => columns.every((other) => other.priority >= priority));
    columns.splice(least, 1);
  }
  return alignColumn(labels, room(), by !== 'session').map((label, row) => {
    const line = label + columns.map(({ cells }) => cells[row]).join('');
    const group = groups[row - 1];
    return group
      ? `${line}  ${out('green', barOf(measure(group) / largest))}`.trimEnd()
      : out(row ? 'bold' : 'dim', line);
  });
}

export async function stats(options: HistoryOptions & { by: Grouping; csv?: boolean }): Promise<void> {
  const { library, filters } = await openLibrary(options);
  const report = await usageReport(library, options.by, filters);
  if (!report.totals.sessions) say(nonePassed(library.catalogue));
  if (options.json) return printJson(report);
  if (options.csv) return (await import('../../write-output.ts')).writeStdout([statsCsv(report), '\n']);
  if (!report.totals.sessions) return;
  print(tableOf(report, labelsOf(report, library.listings), outputWidth()).join('\n'));
  const basis = `Cost is at list prices${report.totals.lowerBound ? ', and ≥ marks a lower bound' : ''}.`;
  print(out('dim', ['', basis, ...caveatsOf(report.totals)].join('\n')));
}
