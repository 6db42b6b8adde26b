import {
  baseName,
  type Content,
  contentAt,
  editsIn,
  type FileChange,
  fileHunks,
  linesOf,
  pathKey,
  plainText,
} from '@vibe-replay/model';
import { languageOfPath } from '@vibe-replay/replay-file';
import type { JSX } from 'preact';
import { useContext, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { copyText } from '../controls/copy.tsx';
import { download } from '../controls/download.tsx';
import { Icon, IconButton } from '../controls/icon.tsx';
import { Place } from '../data/context.ts';
import type { Reader } from '../replay/reader.ts';
import { diffLines, hunkLines } from '../text/diff-lines.ts';
import type { Line } from '../text/line.ts';
import { Lines } from '../text/lines.tsx';
import { Origin } from './hunk.tsx';

const LINE_HEIGHT = 20;

/** Where each file was scrubbed to, which its row forgets on scrolling away or following a step. */
const positions = new Map<string, number>();

/** The whole file, with what the step added and removed marked in it. */
function wholeFileLines(before: Content, after: string): Line[] {
  const [hunk] = before === undefined ? [] : fileHunks(before ?? '', after, Number.MAX_SAFE_INTEGER);
  return hunk
    ? hunkLines(hunk)
    : linesOf(plainText(after)).map((text, index) => ({ text, numbers: [null, index + 1] }));
}

function WholeFile({ path, before, after }: { path: string; before: Content; after: string }): JSX.Element {
  const frame = useRef<HTMLElement>(null);
  const lines = useMemo(() => wholeFileLines(before, after), [before, after]);
  useLayoutEffect(() => {
    const first = lines.findIndex((line) => line.kind);
    frame.current?.scrollTo(0, Math.max(0, first - 4) * LINE_HEIGHT);
  }, [lines]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section ref={frame} class="whole-file scroller" aria-label={`The whole of ${path}`} tabIndex={0}>
      <Lines lines={lines} language={languageOfPath(path)} whole />
    </section>
  );
}

function StepHunks({ reader, step, path }: { reader: Reader; step: string; path: string }): JSX.Element | null {
  const position = reader.index.value.steps.indexOf(step);
  const call = position >= 0 ? reader.session.eventAt(position) : undefined;
  const lines = useMemo(() => {
    const edits = call ? editsIn(call) : [];
    return diffLines(edits.filter((edit) => pathKey(edit.path) === pathKey(path)).flatMap((edit) => edit.hunks));
  }, [call, path]);
  return lines.length ? <Lines lines={lines} language={languageOfPath(path)} /> : null;
}

function whyNotWhole(
  { versions, basis, trimmed, unknownAfter }: FileChange,
  content: Content,
  step?: string | null,
): string {
  if (step && step === unknownAfter) return 'What this command left in the file was not recorded.';
  if (trimmed) return 'The author left out the whole file, so only the edit is shown.';
  if (content === null) return 'The file did not exist at this point.';
  if (versions || basis === 'edits') return 'The whole file was not recorded at this point, so only the edit is shown.';
  return 'Only the edit is shown. The whole file can hold more than the conversation showed, and is included only in an export made with --with-files.';
}

/** Scrubs one file through its edits. It is shown whole only where all of it is known. */
export function TimeTravel({ change, reader }: { change: FileChange; reader: Reader }): JSX.Element {
  const { path, versions, masked, unconfirmed } = change;
  const steps = versions ? versions.map((version) => version.step) : [null, ...change.steps];
  const first = versions?.[0]?.state === 'known' ? 0 : 1;
  const last = steps.length - 1;
  const place = useContext(Place);
  const [wanted, show] = useState(positions.get(place) ?? last);
  // The file has fewer edits once some are left out.
  const index = Math.min(wanted, last);
  const setIndex = (value: number): void => {
    positions.set(place, value);
    show(value);
  };
  const [before, content] = useMemo(
    () => [index - 1, index].map((each) => (versions ? contentAt(versions, each) : undefined)),
    [versions, index],
  );
  const step = steps[index];
  const label = step ? `Edit ${index} of ${last}` : 'Before the session';
  const inexact = masked
    ? 'Some text in this file was masked, so it is not exact.'
    : unconfirmed && 'Rebuilt from edits whose outcome was not recorded.';
  return (
    <div class="hunk">
      <div class="scrubber">
        <IconButton
          icon="previous"
          label="Earlier edit"
          disabled={index <= first}
          onClick={() => setIndex(index - 1)}
        />
        <input
          type="range"
          aria-label={`Edits of ${baseName(path)}`}
          aria-valuetext={step ? `${label}, step ${step}` : label}
          min={first}
          max={last}
          value={index}
          disabled={first === last}
          onInput={(event) => setIndex(Number(event.currentTarget.value))}
        />
        <IconButton icon="next" label="Later edit" disabled={index >= last} onClick={() => setIndex(index + 1)} />
        <span>{label}</span>
        {typeof content === 'string' && (
          <span class="actions">
            <button type="button" class="button" onClick={() => copyText(content)}>
              <Icon name="copy" /> Copy
            </button>
            <button type="button" class="button" onClick={() => download(baseName(path), content)}>
              <Icon name="download" /> Download
            </button>
          </span>
        )}
      </div>
      {step && <Origin steps={[step]} />}
      {typeof content === 'string' ? (
        <WholeFile path={path} before={before} after={content} />
      ) : (
        step && <StepHunks reader={reader} step={step} path={path} />
      )}
      {typeof content === 'string' ? (
        inexact && <p class="caption stopped">{inexact}</p>
      ) : (
        <p class="caption">{whyNotWhole(change, content, step)}</p>
      )}
    </div>
  );
}
