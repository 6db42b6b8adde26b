import type { SessionParts } from '@vibe-replay/replay-file';
import type { JSX } from 'preact';
import { Paged } from '../controls/paged.tsx';
import { StepLink } from '../shell/step-link.tsx';
import { Path } from '../text/path.tsx';

/** What the diffs above do not hold. */
export const LeftOut = ({ changed, unapplied }: SessionParts['files']): JSX.Element => (
  <div class="left-out">
    {!changed.length && <p>No file changes were seen in this session.</p>}
    {unapplied.length > 0 && (
      <section aria-label="Not applied">
        <h2>Not applied</h2>
        <Paged items={unapplied} first={10} noun="edits">
          {(edits) =>
            edits.map(({ step, path, why }) => (
              <p key={step + path} class="unapplied">
                <Path path={path} />
                <span class={why === 'failed' ? 'failed' : 'stopped'}>{why}</span>
                <StepLink step={step} />
              </p>
            ))
          }
        </Paged>
      </section>
    )}
    <p class="caption">
      {changed.some((file) => file.unconfirmed) &&
        'The outcome of some edits was not recorded; they are taken as applied. '}
      A program can also change files that its command does not name. Those may not be seen here.
    </p>
  </div>
);
