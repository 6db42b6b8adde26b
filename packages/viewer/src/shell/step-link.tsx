import type { ComponentChildren, JSX } from 'preact';
import { hashOf } from './route.ts';

interface Props {
  step: string;
  /** Its position in the replay, where that is not the open one. */
  session?: number;
  children?: ComponentChildren;
}

/** Leads to the step that proves a claim. */
export const StepLink = ({ step, session, children }: Props): JSX.Element => (
  <a class={children ? 'quiet-link' : 'step-link'} href={hashOf({ step, session })}>
    {children ?? `step ${step}`}
  </a>
);

const LISTED_STEPS = 8;

/** "steps 4, 9, 12". A long list keeps its start and its end. */
export function StepLinks({ steps, session }: { steps: string[]; session?: number }): JSX.Element {
  const [only] = steps;
  if (only && steps.length === 1) return <StepLink step={only} session={session} />;
  const shown = steps.length > LISTED_STEPS ? [...steps.slice(0, LISTED_STEPS - 2), '', ...steps.slice(-1)] : steps;
  return (
    <span class="step-links">
      steps{' '}
      {shown.map((step, index) => [
        index > 0 && ', ',
        step ? (
          <a class="step-link" href={hashOf({ step, session })} aria-label={`step ${step}`}>
            {step}
          </a>
        ) : (
          '…'
        ),
      ])}
    </span>
  );
}
