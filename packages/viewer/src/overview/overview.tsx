import {
  accountsOf,
  describeCalls,
  describeChangesUnseen,
  describeNoAttention,
  describeSequel,
  type FileSummary,
  followUpsAround,
  hasOneRequest,
  outcomeLabel,
  plural,
  statusOf,
} from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Figure } from '../controls/figure.tsx';
import { useSession } from '../data/context.ts';
import { costFigure, TimeFigure } from '../insights/totals.tsx';
import { hashOf } from '../shell/route.ts';
import { Counts } from '../text/line-counts.tsx';
import { Path } from '../text/path.tsx';
import { About } from './about.tsx';
import { Answer } from './answer.tsx';
import { Checks } from './checks.tsx';
import { Commits, Decisions, FollowUps } from './lists.tsx';
import { Quoted } from './quoted.tsx';
import { Tasks } from './tasks.tsx';
import { TroubleList } from './trouble.tsx';
import { WorthALook } from './worth-a-look.tsx';

const None = ({ children }: { children: string }): JSX.Element => <p class="muted">{children}</p>;

/** Beside a count of lines, "content unknown" would crowd out the file's name, and it is the count that is partial. */
const remarkOn = (file: FileSummary): string =>
  file.unknownAfter && file.status === 'modified' && !file.removedAt && file.added + file.removed > 0
    ? 'in part'
    : statusOf(file);

function Changed(): JSX.Element {
  const { changed } = useSession().entry.overview;
  if (!changed.files) return <None>No file changes seen</None>;
  return (
    <>
      <p class="headline">
        <a href={hashOf({ view: 'changes' })}>{plural(changed.files, 'file')}</a>
        <Counts lines={changed} />
        {changed.files > changed.largest.length && <span class="caption">among them:</span>}
      </p>
      <ul class="file-list">
        {changed.largest.map((file) => (
          <li key={file.path}>
            <a class="quiet-link" href={hashOf({ file: file.path })}>
              <Path path={file.path} />
              <span class="caption">{remarkOn(file)}</span>
              <Counts lines={file} />
            </a>
          </li>
        ))}
      </ul>
    </>
  );
}

function Figures(): JSX.Element {
  const { stats, header, overview } = useSession().entry;
  const { note, ...cost } = costFigure(stats, header);
  const [model, ...others] = stats.models;
  return (
    <dl class="figures">
      <TimeFigure
        more={`${plural(stats.prompts, 'prompt')}, ${describeCalls(stats.toolCalls, overview.subagentCalls)}`}
      />
      <Figure
        label="Estimated cost"
        {...cost}
        notes={[note, model && model.replace(/-\d{8}$/, '') + (others.length ? ` +${others.length}` : '')]}
      />
    </dl>
  );
}

/** A session of one request opens with that request and its answer. */
function AskedAndOutcome(): JSX.Element {
  const { overview, stats, header } = useSession().entry;
  const { asked, outcome, laterReply, tasks } = overview;
  const onlyTask = tasks.length === 1 ? tasks[0] : undefined;
  const decided = onlyTask?.decided ?? [];
  const { earlier, later } = followUpsAround(onlyTask, outcome);
  const absent = header.leftOut.length ? 'in this excerpt' : 'was recorded';
  const prompts = stats.prompts > 1 ? `${plural(stats.prompts, 'prompt')} in all` : undefined;
  return (
    <>
      <Answer label="Asked">
        {asked ? <Quoted quote={asked} lines={3} typed note={prompts} /> : <None>{`No prompt ${absent}`}</None>}
      </Answer>
      {earlier.length > 0 && (
        <Answer label="Then">
          <FollowUps items={earlier} />
        </Answer>
      )}
      {decided.length > 0 && (
        <Answer label="Decided">
          <Decisions items={decided} />
        </Answer>
      )}
      <Answer label={outcomeLabel(overview)}>
        {outcome ? (
          <Quoted quote={outcome} lines={5} note={describeSequel(outcome, overview.callsAfterOutcome, tasks.at(-1))} />
        ) : (
          <None>{`No reply ${absent}`}</None>
        )}
      </Answer>
      {later.length > 0 && (
        <Answer label="Later">
          <FollowUps items={later} />
        </Answer>
      )}
      {laterReply && (
        <Answer label="Last reply">
          <Quoted quote={laterReply} lines={2} />
        </Answer>
      )}
    </>
  );
}

/** The first screen: a reviewer's questions, each answer linked to the step that proves it. */
export function Overview(): JSX.Element {
  const { overview, header } = useSession().entry;
  const { commits, trouble, tasks } = overview;
  const unseen = describeChangesUnseen(overview.changed);
  return (
    <div class="overview">
      <div class="answers">
        {header.leftOut.length > 0 && (
          <Answer label="Excerpt">
            <p class="stopped">{header.leftOut.join(' ')}</p>
          </Answer>
        )}
        {hasOneRequest(overview) && <AskedAndOutcome />}
        <Checks latest={overview.latestChecks} />
        <WorthALook
          rows={overview.attention}
          none={describeNoAttention(overview)}
          notUnderstood={overview.notUnderstood}
        />
        {tasks.length > 1 ? (
          <Tasks tasks={accountsOf(overview)} />
        ) : (
          trouble.length > 0 && (
            <Answer label="Trouble">
              <TroubleList items={trouble} />
            </Answer>
          )
        )}
      </div>
      <div class="margin">
        <Figures />
        <section aria-label="Changed">
          <h2>Changed</h2>
          <Changed />
          {unseen && <p class="caption stopped">{unseen}</p>}
        </section>
        {commits.length > 0 && (
          <section aria-label="Commits">
            <h2>Commits</h2>
            <Commits items={commits} />
          </section>
        )}
        <section class="about" aria-label="About this record">
          <h2>About this record</h2>
          <About />
        </section>
      </div>
    </div>
  );
}
