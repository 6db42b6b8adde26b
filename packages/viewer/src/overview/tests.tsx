import { baseName, describeTests, plural, type TestRun } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Icon, type IconName } from '../shell/icon.tsx';
import { StepLink } from '../shell/step-link.tsx';

const NAMED_FILES = 3;

/** What the run's own output says, never what the assistant claimed. */
function verdictOf({ counts, outcome }: TestRun): { icon: IconName; tone: string; text: string } {
  if (counts?.failed) return { icon: 'cross', tone: 'failed', text: describeTests(counts) };
  if (outcome === 'failed') {
    return {
      icon: 'cross',
      tone: 'failed',
      text: counts ? `${describeTests(counts)}, but the command failed` : 'The run failed, and printed no counts',
    };
  }
  if (counts)
    return {
      icon: counts.passed ? 'check' : 'info',
      tone: counts.passed ? 'passed' : 'muted',
      text: describeTests(counts),
    };
  return {
    icon: 'info',
    tone: 'muted',
    text: outcome === 'unknown' ? 'The result was not recorded' : 'The run printed no counts',
  };
}

export function Tests({ run }: { run: TestRun }): JSX.Element {
  const { icon, tone, text } = verdictOf(run);
  const { editedAfter, counts } = run;
  const edited =
    editedAfter.length > NAMED_FILES ? plural(editedAfter.length, 'file') : editedAfter.map(baseName).join(', ');
  return (
    <div class="marked">
      <span class={tone}>
        <Icon name={icon} />
      </span>
      <div>
        <p class="headline">
          <strong class={tone}>{text}</strong>
          <span class="caption">
            last run{counts && !counts.packages && counts.passed + counts.failed === 1 && ', of one test only'}, at{' '}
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
