import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { toast } from '../../controls/toast.tsx';
import { useKeys } from '../../shell/keys.ts';
import { focusDiff } from './diff-keys.ts';
import { type DiffReader, HEADING, type RowTest } from './diff-reader.ts';
import { numberOf } from './diff-rows.ts';

/** The browser's own search sees only the lines on screen. */
export function Find({ reader }: { reader: DiffReader }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useKeys({
    '/': () => {
      field.current?.focus();
      field.current?.select();
    },
  });
  const find = async (text: string, direction: 1 | -1): Promise<void> => {
    const { files } = reader.review.entry;
    const holds: RowTest = (row) => !!numberOf(row) && !!row.line?.text.toLowerCase().includes(text);
    const where = { within: () => true, atHeading: (file: number) => !!files[file]?.path.toLowerCase().includes(text) };
    const otherEnd =
      direction > 0 ? { file: 0, row: HEADING - 1 } : { file: files.length - 1, row: Number.POSITIVE_INFINITY };
    const spot =
      (await reader.seek(reader.here, direction, holds, where)) ??
      (await reader.seek(otherEnd, direction, holds, where));
    if (spot) reader.choose(spot, 'around');
    else toast('Not in this diff');
  };
  const onKeyDown = ({ key, shiftKey, isComposing }: KeyboardEvent): void => {
    const text = field.current?.value.toLowerCase();
    if (key === 'Escape') focusDiff();
    if (key === 'Enter' && text && !isComposing) reader.inTurn(() => find(text, shiftKey ? -1 : 1));
  };
  return (
    <input
      ref={field}
      class="field"
      aria-label="Find in the diff"
      placeholder="Find"
      enterKeyHint="search"
      spellcheck={false}
      onKeyDown={onKeyDown}
    />
  );
}
