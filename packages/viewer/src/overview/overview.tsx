import { describeNoTrouble, leadingTests, plural, statusOf } from '@vibe-replay/model';
import type { ComponentChildren, JSX } from 'preact';
import { Figure } from '../controls/figure.tsx';
import { Paged } from '../controls/paged.tsx';
import { useSession } from '../data/context.ts';
import { costFigure, TimeFigure } from '../insights/totals.tsx';
import { TaskLabel } from '../replay/task-label.tsx';
import { hashOf } from '../shell/route.ts';
import { StepLink } from '../shell/step-link.tsx';
import { Counts } from '../text/line-counts.tsx';
import { Path } from '../text/path.tsx';
import { About } from './about.tsx';
import { Quoted } from './quoted.tsx';
import { Tests } from './tests.tsx';
import { TroubleItem } from './trouble.tsx';

const Answer = ({ label, children }: { label: string; children: ComponentChildren }): JSX.Element => (
  <section class="answer" aria-label={label}>
    <h2>{label}</h2>
    <div>{children}</div>
  </section>
);

const None = ({ children }: { children: string }): JSX.Element => <p class="muted">{children}</p>;

function Changed(): JSX.Element {
  const { changed } = useSession().entry.overview;
  if (!changed.files) return <None>No file changes seen</None>;
  return (
    <>
      <p class="headline">
        <a href={hashOf({ view: 'changes' })}>{plural(changed.files, 'file')}</a>
        <Counts lines={changed} />
        {changed.files > changed.largest.length && <span class="caption">the {changed.largest.length} largest:</span>}
      </p>
      <ul class="file-list">
        {changed.largest.map((file) => (
          <li key={file.path}>
            <a class="quiet-link" href={hashOf({ file: file.path })}>
              <Path path={file.path} />
              <span class="caption">{statusOf(file)}</span>
              <Counts lines={file} />
            </a>
          </li>
        ))}
      </ul>
    </>
  );
}

function Figures(): JSX.Element {
  const { stats, header } = useSession().entry;
  const { note, ...cost } = costFigure(stats, header);
  const [model, ...others] = stats.models;
  return (
    <dl class="figures">
      <TimeFigure more={`${plural(stats.prompts, 'prompt')}, ${plural(stats.toolCalls, 'call')}`} />
      <Figure
        label="Estimated cost"
        {...cost}
        notes={[note, model && model.replace(/-\d{8}$/, '') + (others.length ? ` +${others.length}` : '')]}
      />
    </dl>
  );
}

/** The first screen: a reviewer's questions, each answer linked to the step that proves it. */
export function Overview(): JSX.Element {
  const { overview, stats, header } = useSession().entry;
  const tests = leadingTests(overview.latestChecks);
  const { asked, outcome, callsAfterOutcome, commits, trouble, tasks } = overview;
  const absent = header.leftOut.length ? 'in this excerpt' : 'was recorded';
  const followUps = stats.prompts > 1 ? `then ${plural(stats.prompts - 1, 'more prompt')}` : undefined;
  const unfinished = callsAfterOutcome
    ? `${plural(callsAfterOutcome, 'call')} followed, with no further reply`
    : undefined;
  return (
    <div class="overview">
      <div class="answers">
        {header.leftOut.length > 0 && (
          <Answer label="Excerpt">
            <p class="stopped">{header.leftOut.join(' ')}</p>
          </Answer>
        )}
        <Answer label="Asked">
          {asked ? <Quoted quote={asked} lines={3} typed note={followUps} /> : <None>{`No prompt ${absent}`}</None>}
        </Answer>
        <Answer label="Outcome">
          {outcome ? <Quoted quote={outcome} lines={4} note={unfinished} /> : <None>{`No reply ${absent}`}</None>}
        </Answer>
        <Answer label="Tests">{tests ? <Tests run={tests} /> : <None>No test run seen</None>}</Answer>
        <Answer label="Trouble">
          {trouble.length ? (
            <Paged items={trouble} first={4} noun="items">
              {(items) => (
                <ul class="spaced">
                  {items.map((item) => (
                    <TroubleItem key={item.kind + item.steps[0]} trouble={item} />
                  ))}
                </ul>
              )}
            </Paged>
          ) : (
            <None>{describeNoTrouble(overview)}</None>
          )}
        </Answer>
        <Answer label="Changed">
          <Changed />
        </Answer>
        {commits.length > 0 && (
          <Answer label="Commits">
            <Paged items={commits} first={5} noun="commits">
              {(items) => (
                <ul class="commits">
                  {items.map(({ step, sha, subject }) => (
                    <li key={step}>
                      {sha && <code class="muted">{sha.slice(0, 7)} </code>}
                      {subject || 'A commit'} <StepLink step={step} />
                    </li>
                  ))}
                </ul>
              )}
            </Paged>
          </Answer>
        )}
      </div>
      <div class="margin">
        <Figures />
        <section aria-label="Tasks">
          <h2>Tasks</h2>
          <Paged items={tasks} first={7} noun="tasks">
            {(items, offset) =>
              items.map((task, index) => (
                <a key={task.step} class="side-item" href={hashOf({ step: task.step })}>
                  <TaskLabel index={offset + index} />
                </a>
              ))
            }
          </Paged>
        </section>
        <section class="about" aria-label="About this record">
          <h2>About this record</h2>
          <About />
        </section>
      </div>
    </div>
  );
}
