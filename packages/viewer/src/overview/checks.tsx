import {
  describeCheck,
  describeEditedSince,
  describeMissingChecks,
  type LatestCheck,
  rankChecks,
  verdictOf,
} from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Paged } from '../controls/paged.tsx';
import { StepLink } from '../shell/step-link.tsx';
import { Answer, type InSession, Marked } from './answer.tsx';

const ICONS = { passed: 'check', failed: 'cross', muted: 'question' } as const;

function Check({ run }: { run: InSession<LatestCheck> }): JSX.Element {
  const { tone } = verdictOf(run);
  const edited = describeEditedSince(run);
  return (
    <Marked icon={ICONS[tone]} tone={tone}>
      <p class="headline">
        <strong class={tone}>{describeCheck(run)}</strong>
        <StepLink step={run.step} session={run.session} />
        {edited && <span class="caption stopped">{edited}</span>}
        <code class="aside" title={run.command}>
          {run.command}
        </code>
      </p>
    </Marked>
  );
}

/** The latest run of each suite. `caution` says what they do not speak for. */
export function Checks({ latest, caution }: { latest: InSession<LatestCheck>[]; caution?: string }): JSX.Element {
  const { leading, others } = rankChecks(latest);
  return (
    <Answer label="Checks">
      <p class="muted">{describeMissingChecks(latest)}</p>
      <Paged items={[...leading, ...others]} first={leading.length} noun="checks">
        {(runs) => (
          <ul class="rows">
            {runs.map((run) => (
              <Check key={`${run.session} ${run.step} ${run.command}`} run={run} />
            ))}
          </ul>
        )}
      </Paged>
      {caution && latest.length > 0 && <p class="caption stopped">{caution}</p>}
    </Answer>
  );
}
