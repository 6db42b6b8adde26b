import { formatDuration, formatNumber, oneLine, plainText, plural } from '@vibe-replay/model';
import { describeTraced, remarksOnFile, untracedIn } from '@vibe-replay/model/review';
import { describeMasked } from '@vibe-replay/privacy';
import type { JSX } from 'preact';
import { Figure } from '../controls/figure.tsx';
import { Paged } from '../controls/paged.tsx';
import { Answer } from '../overview/answer.tsx';
import { Checks } from '../overview/checks.tsx';
import { type ListedTask, Tasks } from '../overview/tasks.tsx';
import { WorthALook } from '../overview/worth-a-look.tsx';
import { hashOf } from '../shell/route.ts';
import { Counts } from '../text/line-counts.tsx';
import { PlainPath } from '../text/path.tsx';
import { hashOfFirst } from './changes/address.ts';
import { Mark } from './changes/mark.tsx';
import { type NumberedTask, type ReviewData, useReview } from './review-data.ts';

/** So few tasks are all that there is to read, so they start opened. */
const OPENED_TASKS = 2;

/** A task with git's figures in place of the session's own, which count work that the range may not hold. */
function listed(task: NumberedTask, review: ReviewData): ListedTask {
  const { files } = review.entry;
  const assistants = new Set(review.sessions.map(({ entry }) => entry.header.assistant));
  return {
    ...task,
    files: [...new Set(task.files.flatMap((path) => files[review.fileAt(path)]?.path ?? []))],
    lines: null,
    more: [
      task.tracedLines > 0 && (
        <a class="step-link" href={hashOfFirst(task.number)}>
          {plural(task.tracedLines, 'line')} of the diff
        </a>
      ),
      assistants.size > 1 && <span>{review.sessions[task.session]?.entry.header.assistant}</span>,
    ],
  };
}

/** A green check must not seem to speak for commits that came after the sessions. */
function describeLaterCommits({ entry: { commits } }: ReviewData): string {
  const last = commits.findLastIndex(({ sessionIds }) => sessionIds.length);
  const later = commits.slice(last + 1).filter(({ isMerge }) => !isMerge).length;
  return later ? `No check is known for ${plural(later, 'later commit')} from no known session.` : '';
}

function Traced(): JSX.Element {
  const { entry, sessions } = useReview();
  const unknown = untracedIn(entry.overview.traced);
  return (
    <Answer label="Traced">
      {sessions.length > 0 && <p>{describeTraced(entry.overview.traced)}.</p>}
      {sessions.length > 0 && unknown > 0 && (
        <a href={hashOfFirst('unknown')}>{plural(unknown, 'line')} from no known session</a>
      )}
      {entry.notes.map((note) => (
        <p key={note} class="note">
          {plainText(note)}
        </p>
      ))}
    </Answer>
  );
}

function Files(): JSX.Element {
  const { files, overview } = useReview().entry;
  const sizeOf = ({ generated, added, removed }: (typeof files)[number]): number => (generated ? -1 : added + removed);
  return (
    <>
      <p class="headline">
        <a href={hashOf({ view: 'changes' })}>{plural(files.length, 'file')}</a>
        <Counts lines={overview.changed} />
      </p>
      <Paged items={files.toSorted((a, b) => sizeOf(b) - sizeOf(a))} first={8} noun="files">
        {(shown) => (
          <ul class="file-list">
            {shown.map((file) => (
              <li key={file.path}>
                <a class="quiet-link" href={hashOf({ file: file.path })}>
                  <PlainPath path={file.path} />
                  <span class="caption">{file.oldPath ? 'renamed' : remarksOnFile(file).at(-1)}</span>
                  <Counts lines={file} />
                </a>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </>
  );
}

function Commits(): JSX.Element {
  const { entry, sessions } = useReview();
  return (
    <Paged items={entry.commits} first={8} noun="commits">
      {(shown) => (
        <ul class="rows">
          {shown.map(({ sha, subject, isMerge, sessionIds }) => (
            <li key={sha}>
              <code class="muted">{sha.slice(0, 7)}</code> {plainText(subject)}
              {sessions.length > 0 && !sessionIds.length && !isMerge && <Mark origin="unknown" />}
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}

function Sessions(): JSX.Element {
  return (
    <Paged items={useReview().sessions} first={5} noun="sessions">
      {(shown) => (
        <ul class="rows">
          {shown.map(({ entry: { header }, number }) => (
            <li key={number}>
              <a class="quiet-link" href={hashOf({ view: 'replay', session: number })}>
                <span class="muted">{header.assistant}:</span> {oneLine(header.title, 80)}
              </a>
              {header.warnings.map((warning) => (
                <p key={warning} class="caption stopped">
                  {plainText(warning)}
                </p>
              ))}
            </li>
          ))}
        </ul>
      )}
    </Paged>
  );
}

function Figures(): JSX.Element {
  const { entry, sessions } = useReview();
  const { traced, cost, activeMs } = entry.overview;
  return (
    <dl class="figures">
      <Figure
        label="Lines traced"
        value={traced.lines ? `${Math.floor((100 * traced.written) / traced.lines)}%` : null}
        unknown="none added"
        notes={[traced.lines > 0 && `${formatNumber(traced.written)} of ${formatNumber(traced.lines)}`]}
      />
      <Figure
        label="Cost of these tasks"
        value={cost.includes('$') ? cost.replace('at least', '≥').replace(/^about /, '') : null}
        unknown="unknown"
        notes={[[plural(sessions.length, 'session'), activeMs && formatDuration(activeMs)].filter(Boolean).join(', ')]}
      />
    </dl>
  );
}

const part = (label: string, content: JSX.Element): JSX.Element => (
  <section aria-label={label}>
    <h2>{label}</h2>
    {content}
  </section>
);

/** A reviewer's questions about the whole range. With no session, git's facts take their place. */
export function ReviewOverview(): JSX.Element {
  const review = useReview();
  const { entry, sessions, tasks } = review;
  const { overview, masked, base, head } = entry;
  const about = part(
    'About this review',
    <>
      <p class="caption">
        Git’s diff from {base ? <code>{base.slice(0, 7)}</code> : 'an empty repository'} to{' '}
        <code>{head.slice(0, 7)}</code>.
        {sessions.length > 0 && ' Of each session, only the work behind it is here. Cost is an estimate.'}
      </p>
      <p class={masked ? 'caption' : 'caption stopped'}>
        {masked
          ? `In the diff and commits: ${describeMasked(masked)}`
          : 'Nothing was masked: this file may hold secrets.'}
      </p>
    </>,
  );
  if (!sessions.length)
    return (
      <div class="overview">
        <div class="answers">
          <Traced />
          <Answer label="Changed">
            <Files />
          </Answer>
          <Answer label="Commits">
            <Commits />
          </Answer>
        </div>
        <div class="margin">{about}</div>
      </div>
    );
  return (
    <div class="overview">
      <div class="answers">
        <Checks latest={review.placed(overview.latestChecks)} caution={describeLaterCommits(review)} />
        <WorthALook rows={review.placed(overview.attention)} none="Nothing recognised" />
        <Traced />
        <Tasks tasks={tasks.map((task) => listed(task, review))} startOpen={tasks.length <= OPENED_TASKS} />
      </div>
      <div class="margin">
        <Figures />
        {part('Changed', <Files />)}
        {part('Commits', <Commits />)}
        {part('Sessions', <Sessions />)}
        {about}
      </div>
    </div>
  );
}
