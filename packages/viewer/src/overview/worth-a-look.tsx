import { type Attention, describeNotUnderstood } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Paged } from '../controls/paged.tsx';
import { StepLinks } from '../shell/step-link.tsx';
import { Answer, type InSession, Marked } from './answer.tsx';

interface Props {
  rows: InSession<Attention>[];
  /** What to say without any. */
  none: string;
  /** The open session's steps whose results were not understood. */
  notUnderstood?: string[];
}

/** Facts that a diff does not show, most serious first. */
export const WorthALook = ({ rows, none, notUnderstood = [] }: Props): JSX.Element => (
  <Answer label="Worth a look">
    {!rows.length && <p class="muted">{none}</p>}
    <Paged items={rows} first={5} noun="items">
      {(shown) => (
        <ul class="rows">
          {shown.map(({ kind, text, step, otherSteps, session }) => (
            <Marked key={`${session} ${text}`} icon="warning" tone={kind === 'check-failing' ? 'failed' : 'stopped'}>
              <span class="before-link">{text}</span> <StepLinks steps={[step, ...otherSteps]} session={session} />
            </Marked>
          ))}
        </ul>
      )}
    </Paged>
    {notUnderstood.length > 0 && (
      <p class="caption">
        {describeNotUnderstood(notUnderstood.length)}: <StepLinks steps={notUnderstood} />
      </p>
    )}
  </Answer>
);
