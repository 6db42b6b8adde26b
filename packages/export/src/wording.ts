import {
  baseName,
  describeCost,
  describeTests,
  formatDuration,
  formatNumber,
  type LineCounts,
  type Session,
  type Stats,
  type TestRun,
} from '@vibe-replay/model';

export type Tone = 'passed' | 'failed' | 'stopped' | 'muted';

/** What the run's own output says, never what the assistant claimed. */
export function verdictOf({ counts, outcome }: TestRun): { tone: Tone; text: string } {
  const text = counts && describeTests(counts);
  if (text && counts.failed) return { tone: 'failed', text };
  if (outcome === 'failed')
    return { tone: 'failed', text: text ? `${text}, but the command failed` : 'Failed, with no counts' };
  if (text) return { tone: counts.passed ? 'passed' : 'muted', text };
  return { tone: 'muted', text: outcome === 'unknown' ? 'Result not recorded' : 'No counts printed' };
}

export const describeLines = ({ added, removed }: LineCounts): string =>
  `+${formatNumber(added)} −${formatNumber(removed)}`;

export const originOf = ({ assistant, project, branch, startedAt }: Session): string[] =>
  [assistant, project && baseName(project), branch, startedAt?.slice(0, 10)].flatMap((fact) => fact || []);

export const effortOf = (stats: Stats): string[] => [
  stats.activeMs ? `${formatDuration(stats.activeMs)} active` : 'time not recorded',
  describeCost(stats),
];
