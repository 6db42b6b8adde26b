import { effect, useSignal } from '@preact/signals';
import { baseName, oneLine, plainText } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Dialog } from '../../controls/dialog.tsx';
import { toast } from '../../controls/toast.tsx';
import { focusSteps } from '../../replay/replay-keys.ts';
import { STEP_LIST_ID } from '../../replay/step-list.tsx';
import { isNarrow } from '../../shell/narrow.ts';
import { navigate, reflect, route } from '../../shell/route.ts';
import { useReview } from '../review-data.ts';
import { goToAddress, hashOfPlace, namesPlaceOf } from './address.ts';
import { focusDiff, useDiffKeys } from './diff-keys.ts';
import { DiffList } from './diff-list.tsx';
import { type DiffReader, HEADING } from './diff-reader.ts';
import { describeLine } from './diff-rows.ts';
import { Explanation } from './explanation.tsx';
import { FileMenu, FileTree } from './file-tree.tsx';
import { Find } from './find.tsx';

/** Whether this page opened the sheet, so that the entry before it in the browser's history is the diff. */
let hasPushedSheet = false;

const wantsSheet = (): boolean => route.value.view === 'changes' && route.value.parameters.has('why');

/** Back closes the sheet, as on a phone it is expected to. */
function openSheet(reader: DiffReader): void {
  const before = location.hash;
  navigate(hashOfPlace(reader, true));
  hasPushedSheet = location.hash !== before;
}

function closeSheet(reader: DiffReader): void {
  // A link in the sheet closes it too, and has gone elsewhere by now.
  if (!wantsSheet()) return;
  if (hasPushedSheet) history.back();
  else navigate(hashOfPlace(reader), 'replaceState');
  hasPushedSheet = false;
}

function titleOf(reader: DiffReader): string {
  const spot = reader.chosen.value;
  const name = plainText(baseName(reader.review.entry.files[spot.file]?.path ?? ''));
  return spot.row === HEADING ? name : `${describeLine(reader.rowAt(spot))} of ${name}`;
}

/** Tells a screen reader where the keys have moved to, since focus stays on the list. */
function Announcement({ reader }: { reader: DiffReader }): JSX.Element {
  const { line, range } = reader.rowAt(reader.chosen.value) ?? {};
  const task = range && reader.review.taskOf(range);
  const origin = range && (range.sessionId ? `added${task ? `, task ${task.number}` : ''}` : 'added, no known session');
  return (
    <p class="unseen" aria-live="polite">
      {[titleOf(reader), origin, line && oneLine(line.text, 120)].filter(Boolean).join(', ')}
    </p>
  );
}

/** The conversation behind the chosen line: beside the diff, or over it on a phone. */
function Conversation({ reader, isPlaced }: { reader: DiffReader; isPlaced: boolean }): JSX.Element | null {
  const { file, row } = reader.chosen.value;
  const explanation = <Explanation key={`${file} ${row}`} reader={reader} />;
  useLayoutEffect(() => document.getElementById(STEP_LIST_ID)?.scrollTo(0, 0), [file, row]);
  // It has the id of the steps, since that is where a comment box gives the focus back to.
  if (!isNarrow())
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
      <section id={STEP_LIST_ID} class="conversation scroller" aria-label="Conversation" tabIndex={0}>
        <h2>{titleOf(reader)}</h2>
        {explanation}
      </section>
    );
  if (!isPlaced || !wantsSheet()) return null;
  return (
    <Dialog title={titleOf(reader)} onClose={() => closeSheet(reader)}>
      <div id={STEP_LIST_ID} class="conversation" tabIndex={-1}>
        <code class="chosen-line">{oneLine(reader.rowAt({ file, row })?.line?.text ?? '', 200)}</code>
        {explanation}
      </div>
    </Dialog>
  );
}

/** The files, git's diff, and the conversation behind the chosen line. */
export function DiffView({ reader }: { reader: DiffReader }): JSX.Element {
  const { entry } = useReview();
  const wanted = route.value;
  /** The address that the reader has been taken to. Until then their place must not be written over it. */
  const reached = useSignal<typeof wanted | null>(null);
  useLayoutEffect(() => {
    if (!wantsSheet()) focusDiff();
    reader.inTurn(async () => {
      // Opening or closing the sheet changes the address, but must not move the diff.
      const isThere = reached.value && namesPlaceOf(wanted, reader);
      if (!isThere) await goToAddress(wanted, reader);
      reached.value = wanted;
    });
  }, [wanted, reader, reached]);
  // Not `useSignalEffect`, which waits for a frame: one tap both chooses a line and leaves for the sheet.
  useLayoutEffect(
    () =>
      effect(() => {
        const hash = hashOfPlace(reader, isNarrow() && wantsSheet());
        if (reached.value === route.value) reflect(hash);
      }),
    [reader, reached],
  );
  const onKeyDown = useDiffKeys(reader, (toComment = false) => {
    if (toComment && !reader.chosenOrigin.value?.step) return toast('A comment needs a step, and this line has none');
    if (isNarrow()) openSheet(reader);
    else if (!toComment) focusSteps();
    reader.wantsComment.value = toComment;
  });
  if (!entry.files.length)
    return (
      <main class="empty" aria-label="Changes">
        These commits leave every file as it was.
      </main>
    );
  return (
    <main class="review-changes" aria-label="Changes">
      <FileTree reader={reader} />
      <div class="toolbar">
        <FileMenu reader={reader} />
        <Find reader={reader} />
      </div>
      <DiffList reader={reader} onPick={() => isNarrow() && openSheet(reader)} onKeyDown={onKeyDown} />
      <Conversation reader={reader} isPlaced={!!reached.value} />
      <Announcement reader={reader} />
    </main>
  );
}
