import { compareSteps, type Quote } from '@vibe-replay/model';
import type { Evidence, LineRange } from '@vibe-replay/model/review';
import { languageOfPath } from '@vibe-replay/replay-file';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { StepComments } from '../../comments/step-comments.tsx';
import { Icon } from '../../controls/icon.tsx';
import { Place, useSession } from '../../data/context.ts';
import type { SessionData } from '../../data/session-data.ts';
import { Decisions } from '../../overview/lists.tsx';
import { Quoted } from '../../overview/quoted.tsx';
import { useCopy } from '../../share/copy.ts';
import { hashOf } from '../../shell/route.ts';
import { Step } from '../../steps/step.tsx';
import { Lines } from '../../text/lines.tsx';
import { useReview } from '../review-data.ts';
import type { DiffReader, Spot } from './diff-reader.ts';
import { numberOf } from './diff-rows.ts';
import { excerptOf, LINES_AROUND } from './excerpt.ts';
import { MarkOf } from './mark.tsx';

const HOW_KNOWN: Record<Evidence, { label: string; sentence: string }> = {
  edit: { label: 'The edit', sentence: 'wrote it with an edit' },
  shell: { label: 'The command', sentence: 'wrote it with a shell command' },
  plan: { label: 'The plan or brief', sentence: 'had it in a plan or brief. No edit that wrote it was recorded' },
  commit: { label: 'The command that committed it', sentence: 'only committed it. Who wrote it is not known' },
};

const SHORT_REQUEST = 60;

export const Part = ({ label, children }: { label: string; children: ComponentChildren }): JSX.Element => (
  <div class="part">
    <h3>{label}</h3>
    {children}
  </div>
);

interface Props {
  reader: DiffReader;
  range: LineRange;
  /** The added line. */
  spot: Spot;
}

/** A short request, such as "do 1 and 2", may make sense only after the reply that it followed. */
function replyBefore(session: SessionData, asked: Quote): Quote | null {
  const event = asked.text.length <= SHORT_REQUEST && session.eventOf(String(Number(asked.step) - 1));
  return event && event.type === 'reply' ? { step: event.step, text: event.text, isCut: false } : null;
}

/** The request, decision and reasoning that led to a line, then the step that wrote it and its comments. */
export function StepBehind({ reader, range, spot }: Props): JSX.Element {
  const review = useReview();
  const session = useSession();
  const { comments } = useCopy();
  const { number } = session;
  const step = range.step ?? '';
  const task = review.taskOf(range);
  // What was said around a commit does not explain lines that came from elsewhere.
  const conversation = review.conversationOf(range);
  const { decided, brief, reasoning } = (range.evidence !== 'commit' && conversation) || {};
  const asked = conversation?.asked;
  const path = review.entry.files[spot.file]?.path ?? '';
  const event = session.eventOf(step);
  const excerpt = useMemo(() => {
    const around = Array.from({ length: 2 * LINES_AROUND + 1 }, (_, offset) => spot.row + offset - LINES_AROUND);
    const texts = around.map((row) => reader.rowAt({ ...spot, row })?.line?.text);
    return event ? excerptOf(event, path, texts) : [];
  }, [event, path, spot.row]);
  const [open, setOpen] = useState(false);
  const toggle = (): void => setOpen(!open);
  const isBetween = (at: string): boolean => compareSteps(at, asked?.step ?? '0') >= 0 && compareSteps(at, step) < 0;
  const decisions = (range.evidence === 'commit' ? [] : (task?.decided ?? [])).filter(
    (each) => isBetween(each.step) && each.step !== decided?.step,
  );
  if (decided) decisions.push(decided);
  const answered = asked && !decisions.length && range.evidence !== 'commit' && replyBefore(session, asked);
  const { label, sentence } = HOW_KNOWN[range.evidence ?? 'edit'];

  const wantsComment = reader.wantsComment.value;
  useLayoutEffect(() => {
    if (!wantsComment || !event) return;
    reader.wantsComment.value = false;
    comments.compose(number, event.id, step);
    // A step can have written many lines, so the comment starts by naming this one.
    const draft = comments.composing.value;
    if (draft && !draft.text) comments.composing.value = { ...draft, text: `${path}:${numberOf(reader.rowAt(spot))} ` };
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
        <Part label={range.evidence === 'commit' ? 'Asked before the commit' : 'Asked'}>
          <Quoted quote={asked} lines={7} session={number} typed />
        </Part>
      )}
      {answered && (
        <Part label="The reply before that request">
          <Quoted quote={answered} lines={4} session={number} />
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
            <Step event={event} state={{ open, toggle }} tests={session.read('index')?.tests[step]} />
            {!open && excerpt.length > 0 && <Lines lines={excerpt} language={languageOfPath(path)} />}
          </Place.Provider>
          <button type="button" class="text-button" aria-expanded={open} onClick={toggle}>
            {open ? 'Show less' : 'Show all of it'}
          </button>
        </Part>
      )}
    </>
  );
}
