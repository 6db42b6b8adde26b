import { plainText, plural } from '@vibe-replay/model';
import { type LineRange, remarksOnFile } from '@vibe-replay/model/review';
import type { JSX } from 'preact';
import { SessionContext } from '../../data/context.ts';
import { useReview } from '../review-data.ts';
import { type DiffReader, HEADING } from './diff-reader.ts';
import { numberOf } from './diff-rows.ts';
import { Legend, MarkOf, originOf } from './mark.tsx';
import { Part, StepBehind } from './step-behind.tsx';

/** Who wrote how much of a file. Each leads to its first line. */
function BehindFile({ reader, file: number }: { reader: DiffReader; file: number }): JSX.Element {
  const review = useReview();
  const file = review.entry.files[number];
  const shares = new Map<string, { range: LineRange; row: number; lines: number }>();
  for (const [row, { range }] of (review.rowsOf(number) ?? []).entries()) {
    if (!range) continue;
    const key = `${originOf(range)} ${review.taskOf(range)?.number}`;
    const share = shares.get(key) ?? { range, row, lines: 0 };
    share.lines++;
    shares.set(key, share);
  }
  return (
    <>
      <p class="caption">{file && plainText(remarksOnFile(file).join(', '))}</p>
      {file && !file.added && (
        <p class="muted">{file.binary ? 'A binary file has no lines to show.' : 'No line was added.'}</p>
      )}
      {[...shares].map(([key, { range, row, lines }]) => (
        <button
          key={key}
          type="button"
          class="share-of-file"
          onClick={() => reader.choose({ file: number, row }, 'around')}
        >
          <MarkOf range={range} />
          <span>{range.sessionId ? (review.taskOf(range)?.title ?? 'A session') : 'No known session'}</span>
          <span class="caption">{plural(lines, 'line')}</span>
        </button>
      ))}
      {review.sessions.length > 0 && (
        <Part label="Reading the diff">
          <p class="caption">
            Choose a line to see the conversation behind it. <kbd>j</kbd>goes to the next change.
          </p>
          <Legend />
        </Part>
      )}
    </>
  );
}

/** A commit message is wrapped for a terminal. Its lines are joined again, but for a list's items, and its trailers go. */
const paragraphsOf = (body: string): string[] =>
  plainText(body)
    .split(/\n\s*\n/)
    .filter((paragraph) => paragraph.trim() && !/^\w+(?:-\w+)+: /.test(paragraph))
    .map((paragraph) => paragraph.trim().replace(/\n(?! *(?:[-*]|\d+[.)]) ) */g, ' '));

function CommitOf({ range }: { range: LineRange }): JSX.Element | null {
  const commit = useReview().entry.commits.find(({ sha }) => sha === range.commit);
  if (!commit) return null;
  return (
    <Part label="Commit">
      <p>
        <code class="muted">{commit.sha.slice(0, 7)}</code> {plainText(commit.subject)}
      </p>
      <p class="caption">
        {plainText(commit.author)}, {new Date(commit.time).toLocaleDateString(undefined, { dateStyle: 'medium' })}
      </p>
      {paragraphsOf(commit.body).map((paragraph, index) => (
        <p key={index} class="caption commit-body">
          {paragraph}
        </p>
      ))}
    </Part>
  );
}

/** All that is known of the chosen line, or file. */
export function Explanation({ reader }: { reader: DiffReader }): JSX.Element | null {
  const review = useReview();
  const spot = reader.chosen.value;
  if (spot.row === HEADING) return <BehindFile reader={reader} file={spot.file} />;
  const [chosen, added] = [reader.rowAt(spot), reader.originAt(spot)];
  if (!chosen) return null;
  if (!added?.range)
    return (
      <p class="muted">
        {chosen.line?.kind === 'removed'
          ? 'Nothing was added in its place, and only added lines are traced.'
          : 'These commits did not change it.'}
      </p>
    );
  const { range } = added;
  const session = review.sessionOf(range.sessionId);
  const isOlder = range.commit && !review.entry.commits.some(({ sha }) => sha === range.commit);
  return (
    <>
      {added !== chosen && (
        <p class="caption">
          Removed lines are not traced. This is behind line {numberOf(added)}, which stands in its place.
        </p>
      )}
      {session ? (
        <SessionContext.Provider value={session}>
          <StepBehind reader={reader} range={range} spot={{ ...spot, row: chosen.replacedAt ?? spot.row }} />
        </SessionContext.Provider>
      ) : (
        <>
          <p class="behind-task">
            <MarkOf range={range} /> <strong>From no known session</strong>
          </p>
          <p class="caption">
            {isOlder
              ? `These commits only moved or indented it. It was written before them, in ${range.commit?.slice(0, 7)}.`
              : 'A person or a program may have written it, or a session that was not found or was left out.'}
          </p>
        </>
      )}
      <CommitOf range={range} />
    </>
  );
}
