import { baseName, type LatestCheck, plural, verdictOf } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Icon } from '../controls/icon.tsx';
import { StepLink } from '../shell/step-link.tsx';

const NAMED_FILES = 3;

const ICONS = { passed: 'check', failed: 'cross', muted: 'info' } as const;

export function Tests({ run }: { run: LatestCheck }): JSX.Element {
  const { tone, text } = verdictOf(run);
  const { editedAfter, counts } = run;
  const edited =
    editedAfter.length > NAMED_FILES ? plural(editedAfter.length, 'file') : editedAfter.map(baseName).join(', ');
  return (
    <div class="marked">
      <span class={tone}>
        <Icon name={ICONS[tone]} />
      </span>
      <div>
        <p class="headline">
          <strong class={tone}>{text}</strong>
          <span class="caption">
            last run
            {!run.only && counts && !counts.packages && counts.passed + counts.failed === 1 && ', of one test only'}, at{' '}
            <StepLink step={run.step} />
          </span>
        </p>
        <p class="detail">
          <code title={run.command}>{run.command}</code>
        </p>
        {edited && <p class="caption stopped">Edited after this run: {edited}</p>}
      </div>
    </div>
  );
}
