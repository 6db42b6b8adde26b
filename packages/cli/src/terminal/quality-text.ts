import type { Digest } from '@vibe-replay/history';

export const qualityText = ({ topics, quality }: Digest): string =>
  `${topics.join(', ')} · quality ${quality.score}${quality.reasons.length ? ': ' : ''}${quality.reasons
    .map(({ points, reason }) => `${reason} ${points > 0 ? '+' : '−'}${Math.abs(points)}`)
    .join(', ')}`;
