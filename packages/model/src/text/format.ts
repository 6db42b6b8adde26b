import type { Stats } from '../session/types.ts';

/** Not `toLocaleString`, whose first call loads locale data for longer than a small session takes to read. */
export const formatNumber = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',');

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;

function scaled(value: number, units: string[]): string {
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, value * 1.0005)) / 3));
  const amount = value / 1000 ** power;
  return `${Number(amount.toFixed(amount < 100 ? 1 : 0))}${units[power]}`;
}

export const formatTokens = (count: number): string => scaled(count, ['', 'k', 'M', 'B']);

export const formatBytes = (count: number): string => scaled(count, [' B', ' kB', ' MB', ' GB']);

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59_500) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 1 : 0))} s`;
  const minutes = Math.round(ms / 60_000);
  if (minutes < 60) return `${minutes} min`;
  if (minutes >= 48 * 60) return plural(Math.round(minutes / (24 * 60)), 'day');
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ''}`;
}

export const formatUsd = (usd: number): string =>
  usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2).replace(/\B(?=(\d{3})+\.)/g, ',')}`;

/** A session's cost in words, so that neither a fallback nor a lower bound passes for a total. */
export function describeCost(stats: Stats): string {
  if (stats.costUsd !== null) {
    const amount = formatUsd(stats.costUsd);
    if (stats.costBasis === 'client') return `${amount} by the client's own count`;
    if (stats.lowerBound) return stats.costUsd < 0.005 ? 'cost unknown' : `at least ${amount}`;
    return amount.startsWith('<') ? 'under $0.01' : `about ${amount}`;
  }
  if (!stats.tokens) return 'cost not recorded';
  return (stats.pricedCostUsd ?? 0) >= 0.005 ? `at least ${formatUsd(stats.pricedCostUsd ?? 0)}` : 'cost unknown';
}
