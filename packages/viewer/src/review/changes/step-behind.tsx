import { compareSteps, linesOf, plainText, type SessionEvent } from '@vibe-replay/model';
import type { Evidence, LineRange } from '@vibe-replay/model/review';
import { languageOfPath } from '@vibe-replay/replay-file';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { StepComments } from '../../comments/step-comments.tsx';
import { Icon } from '../../controls/icon.tsx';
import { Place, useSession } from '../../data/context.ts';
import { Decisions } from '../../overview/lists.tsx';
import { Quoted } from '../../overview/quoted.tsx';
import { useCopy } from '../../share/copy.ts';
import { hashOf } from '../../shell/route.ts';
import { Step } from '../../steps/step.tsx';
import { diffLines } from '../../text/diff-lines.ts';
import type { Line } from '../../text/line.ts';
import { Lines } from '../../text/lines.tsx';
import { useReview } from '../review-data.ts';
import type { DiffReader } from './diff-reader.ts';
import { MarkOf } from './mark.tsx';

const HOW_KNOWN: Record<Evidence, { label: string; sentence: string }> = {
  edit: { label: 'The edit', sentence: 'wrote it with an edit' },
  shell: { label: 'The command', sentence: 'wrote it with a shell command' },
  plan: { label: 'The plan or brief', sentence: 'had it in a plan or brief. No edit that wrote it was recorded' },
  commit: { label: 'The command that committed it', sentence: 'only committed it. Who wrote it is not known' },
};

const LINES_AROUND = 2;

export const Part = ({ label, children }: { label: string; children: ComponentChildren }): JSX.Element => (
  <div class="part">
    <h3>{label}</h3>
    {children}
  </div>
);

/** The part of a step that spells out a line, so that the reader can check the link. */
function excerptOf(event: SessionEvent | undefined, path: string, text: string): Line[] | undefined {
  const wanted = text.trim();
  if (event?.type !== 'tool' || !wanted) return undefined;
  const name = path.slice(path.lastIndexOf('/') + 1);
  const edits = ('edits' in event && event.edits?.filter((edit) => edit.path.endsWith(name))) || [];
  const spelled =
    event.kind === 'shell'
      ? event.command
      : event.kind === 'plan'
        ? event.plan
        : event.kind === 'agent'
          ? event.brief
          : '';
  const lines = edits.flatMap(({ hunks }) => diffLines(hunks));
  const all: Line[] = lines.length ? lines : linesOf(plainText(spelled)).map((each) => ({ text: each }));
  const holds = (line: Line): boolean => (line.kind === 'added' || !lines.length) && line.text.trim() === wanted;
  const at = all.findIndex(holds);
  // Of a line that stands there twice, the wrong one might be shown.
  if (at < 0 || at !== all.findLastIndex(holds)) return undefined;
  return all
    .slice(Math.max(0, at - LINES_AROUND), at + LINES_AROUND + 1)
    .map((line) => ({ ...line, numbers: line.numbers && [null, null] }));
}

interface Props {
  reader: DiffReader;
  range: LineRange;
  path: string;
  /** The line's number and text. */
  line: number;
  text: string;
}

/** The request, decision and reasoning that led to a line, then the step that wrote it and its comments. */
export function StepBehind({ reader, range, path, line, text }: Props): JSX.Element {
  const review = useReview();
  const session = useSession();
  const { comments } = useCopy();
  const { number } = session;
  const step = range.step ?? '';
  const task = review.taskOf(range);
  const { asked, decided, brief, reasoning } = review.conversationOf(range) ?? {};
  const index = session.read('index');
  const position = useMemo(() => index?.steps.indexOf(step) ?? -1, [index, step]);
  const event = position < 0 ? undefined : session.eventAt(position);
  const excerpt = useMemo(() => excerptOf(event, path, text), [event, path, text]);
  const [open, setOpen] = useState(false);
  const toggle = (): void => setOpen(!open);
  const isBetween = (at: string): boolean => compareSteps(at, asked?.step ?? '0') >= 0 && compareSteps(at, step) < 0;
  const decisions = (task?.decided ?? []).filter((each) => isBetween(each.step) && each.step !== decided?.step);
  if (decided) decisions.push(decided);
  const { label, sentence } = HOW_KNOWN[range.evidence ?? 'edit'];

  const wantsComment = reader.wantsComment.value;
  useLayoutEffect(() => {
    if (!wantsComment || !event) return;
    reader.wantsComment.value = false;
    comments.compose(number, event.id, step);
    // A step can have written many lines, so the comment starts by naming this one.
    const draft = comments.composing.value;
    if (draft && !draft.text) comments.composing.value = { ...draft, text: `${path}:${line} ` };
  }, [wantsComment, event]);
  // What was typed is kept. A box that holds only the line's name must not go into a saved copy.
  useLayoutEffect(
    () => () => {
      comments.composing.value = null;
    },
    [comments],
  );

  return (
    <>
      <p class="behind-task">
        <MarkOf range={range} /> <strong>{task?.title ?? session.entry.header.title}</strong>
      </p>
      <p class={range.evidence === 'commit' ? 'caption stopped' : 'caption'}>
        {step.includes('.') ? 'A sub-agent of ' : ''}
        {session.entry.header.assistant} {sentence}.
      </p>
      <p class="behind-actions">
        <a class="button" href={hashOf({ step, session: number })}>
          <Icon name="replay" /> Step {step} in the Replay
        </a>
        <button
          type="button"
          class="button"
          onClick={() => {
            reader.wantsComment.value = true;
          }}
        >
          <Icon name="comment" /> Comment
        </button>
      </p>
      {event && <StepComments steps={[step]} event={event} />}
      {asked && (
        <Part label="Asked">
          <Quoted quote={asked} lines={5} session={number} typed />
        </Part>
      )}
      {decisions.length > 0 && (
        <Part label="Decided">
          <Decisions items={decisions.sort((a, b) => compareSteps(a.step, b.step))} session={number} />
        </Part>
      )}
      {brief && (
        <Part label="The sub-agent’s brief">
          <Quoted quote={brief} lines={4} session={number} />
        </Part>
      )}
      {reasoning && (
        <Part label="Reasoning before it">
          <Quoted quote={reasoning} lines={6} session={number} />
        </Part>
      )}
      {event && (
        <Part label={label}>
          <Place.Provider value={`${number} ${step}`}>
            <Step event={event} state={{ open, toggle }} />
            {!open && excerpt && <Lines lines={excerpt} language={languageOfPath(path)} />}
          </Place.Provider>
          <button type="button" class="text-button" aria-expanded={open} onClick={toggle}>
            {open ? 'Show less' : 'Show all of it'}
          </button>
        </Part>
      )}
    </>
  );
}
