import { oneLine, withoutMarkup } from '@vibe-replay/model';
import type { Hit } from './search.ts';
import type { Said } from './turn-summary.ts';

/** What was asked and concluded in a hit's turn, each on one line. */
export interface TurnLines {
  asked: string | null;
  concluded: string | null;
}

const LINE_LENGTH = 200;

/** For one session's hits. A line is left out if an earlier hit shows it, or the hit's own excerpt does. */
export function turnLines(hits: Hit[]): TurnLines[] {
  const shown = new Set<string>();
  return hits.map(({ asked, concluded, step, excerpt }) => {
    const lineOf = (said: Said | null): string | null => {
      if (!said || shown.has(said.step)) return null;
      shown.add(said.step);
      const isInExcerpt = said.step === step && !excerpt.text.startsWith('…');
      return isInExcerpt ? null : oneLine(withoutMarkup(said.text), LINE_LENGTH) || null;
    };
    return { asked: lineOf(asked), concluded: lineOf(concluded) };
  });
}
