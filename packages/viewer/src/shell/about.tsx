import { formatTokens, formatUsd, plainText } from '@vibe-replay/model';
import { describeMasked } from '@vibe-replay/privacy';
import type { JSX } from 'preact';
import { useSession } from '../data/context.ts';
import { Icon } from './icon.tsx';

/** Where the replay came from, what it lacks, and what was masked. */
export function About(): JSX.Element {
  const { header, stats } = useSession().entry;
  const { tokens, unpricedModels } = stats;
  const facts = [
    `${header.assistant} session ${header.id}${header.forkOf ? `, continuing ${header.forkOf}` : ''}.`,
    stats.models.length > 0 && `Models: ${stats.models.join(', ')}.`,
    tokens &&
      `Tokens: ${formatTokens(tokens.input)} in, ${formatTokens(tokens.output)} out, ${formatTokens(tokens.cacheRead)} read from cache, ${formatTokens(tokens.cacheWrite)} written to it.`,
    stats.costBasis === 'prices' &&
      `Cost is an estimate at list prices.${header.reportedCostUsd && !header.forkOf ? ` The client's own total, with its side requests, is ${formatUsd(header.reportedCostUsd)}.` : ''}`,
    unpricedModels.length > 0 && `No price is known for ${unpricedModels.join(', ')}.`,
    ...header.notes,
    header.masked ? describeMasked(header.masked) : 'Nothing was masked: this file may hold secrets.',
  ];
  return (
    <ul class="about">
      {header.warnings.map((warning) => (
        <li key={warning} class="stopped">
          <Icon name="warning" /> {plainText(warning)}
        </li>
      ))}
      {facts.map((fact) => fact && <li key={fact}>{plainText(fact)}</li>)}
    </ul>
  );
}
