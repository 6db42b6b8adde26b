import {
  baseName,
  describeCost,
  formatDuration,
  formatNumber,
  type LineCounts,
  type Session,
  type Stats,
} from '@vibe-replay/model';

export const describeLines = ({ added, removed }: LineCounts): string =>
  `+${formatNumber(added)} −${formatNumber(removed)}`;

export const originOf = ({ assistant, project, branch, startedAt }: Session): string[] =>
  [assistant, project && baseName(project), branch, startedAt?.slice(0, 10)].flatMap((fact) => fact || []);

export const effortOf = (stats: Stats): string[] => [
  stats.activeMs ? `${formatDuration(stats.activeMs)} active` : 'time not recorded',
  describeCost(stats),
];
