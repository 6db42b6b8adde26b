import { copyText } from '../../controls/copy.tsx';
import { toast } from '../../controls/toast.tsx';
import type { KEYS } from '../../shell/help.tsx';
import { useKeys } from '../../shell/keys.ts';
import { hashOf, navigate } from '../../shell/route.ts';
import { hashOfSpot, isUnknown } from './address.ts';
import { type Alignment, type DiffReader, HEADING, type RowTest } from './diff-reader.ts';
import { haveOneOrigin, numberOf } from './diff-rows.ts';

export const DIFF_KEYS: typeof KEYS = [
  ['j k', 'Next or previous change in the diff'],
  ['↓ ↑', 'Next or previous line'],
  ['J K', 'Next or previous file'],
  ['u U', 'Next or previous lines from no known session'],
  ['Enter', 'Go to the line’s conversation, or fold the file'],
  ['o', 'Open the line’s step in the Replay'],
  ['c', 'Comment on the line’s step'],
  ['/', 'Find in the diff, folded files included'],
  ['y', 'Copy a link to the line'],
  ['?', 'This list'],
  ['Esc', 'Close, or go back to the diff'],
];

/** A blank line that is all that one step added is not worth a stop. */
const isChange: RowTest = ({ isStop, line, range }, next) =>
  !!isStop && (!range || !!line?.text.trim() || haveOneOrigin(range, next?.range));

export const DIFF_ID = 'diff';

export const focusDiff = (): void => document.getElementById(DIFF_ID)?.focus({ preventScroll: true });

/** Gives the handler of the diff's own keys, which elsewhere scroll or move in a list. */
export function useDiffKeys(
  reader: DiffReader,
  explain: (toComment?: boolean) => void,
): (event: KeyboardEvent) => void {
  const inTurn = (action: () => unknown) => (): void => reader.inTurn(action);
  const move = (
    direction: 1 | -1,
    test: RowTest,
    align: Alignment,
    atHeading: (file: number) => boolean,
    sought = '',
  ) =>
    inTurn(async () => {
      focusDiff();
      const spot = await reader.seek(reader.here, direction, test, { atHeading });
      if (spot) reader.choose(spot, align);
      else if (sought) toast(`No ${direction > 0 ? 'later' : 'earlier'} ${sought}`);
    });
  // A file with no line to stop at is a change too.
  const showsNoLine = (file: number): boolean => !reader.isOpen(file) || !reader.review.entry.files[file]?.rows;
  const change = (direction: 1 | -1) => move(direction, isChange, 'around', showsNoLine, 'change');
  const unknown = (direction: 1 | -1) =>
    move(direction, isUnknown, 'around', () => false, 'line from no known session');
  const line = (direction: 1 | -1) =>
    move(
      direction,
      (row) => !!numberOf(row),
      'nearest',
      () => true,
    );
  const file = (by: number) =>
    inTurn(() => {
      focusDiff();
      reader.goToFile(reader.here.file + by);
    });
  useKeys({
    j: change(1),
    k: change(-1),
    J: file(1),
    K: file(-1),
    u: unknown(1),
    U: unknown(-1),
    c: inTurn(() => explain(true)),
    o: inTurn(() => {
      const { sessionId = null, step } = reader.originAt(reader.chosen.value)?.range ?? {};
      if (step) navigate(hashOf({ step, session: reader.review.sessionOf(sessionId)?.number }));
      else toast('No step is known for this line');
    }),
    y: inTurn(() => copyText(location.href.split('#')[0] + hashOfSpot(reader, reader.chosen.value), 'Link copied')),
    Escape: focusDiff,
  });
  const own: Record<string, (() => void) | undefined> = {
    ArrowDown: line(1),
    ArrowUp: line(-1),
    Enter: inTurn(() => (reader.chosen.value.row === HEADING ? reader.toggle(reader.chosen.value.file) : explain())),
  };
  return (event) => {
    const action = own[event.key];
    if (!action || event.target !== event.currentTarget || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  };
}
