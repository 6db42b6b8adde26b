import { formatNumber, linesOf, plainText, plural } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useContext, useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { CopyButton } from '../controls/copy.tsx';
import { Place, Printing, Sought, TabIndex } from '../data/context.ts';
import { terminalLines } from './ansi.ts';
import { excerptOf, type Line } from './line.ts';
import { LineBlock, LineView, StyledLines } from './line-block.tsx';

const BLOCK_LINES = 40;
const MAX_BLOCKS = 1000;
const LEAD_LINES = 40;
/** Laying out one line of millions of characters would freeze the page. */
const LONGEST_PIECE = 120_000;

/** The texts that were expanded, which rows forget when they scroll away. */
const expanded = new Set<string>();

interface Props {
  lines: Line[];
  language?: string | null;
  /** What the copy button gives. */
  copy?: string;
  /** Shows a long text whole from the start. */
  whole?: boolean;
}

function Blocks({ lines: whole, language }: Props): JSX.Element {
  const { lines, starts } = useMemo(() => {
    const pieces = whole.flatMap((line) =>
      line.text.length <= LONGEST_PIECE
        ? line
        : Array.from({ length: Math.ceil(line.text.length / LONGEST_PIECE) }, (_, index) => ({
            text: line.text.slice(index * LONGEST_PIECE, (index + 1) * LONGEST_PIECE),
          })),
    );
    const size = Math.max(BLOCK_LINES, Math.ceil(pieces.length / MAX_BLOCKS));
    const opensBlock = (index: number): boolean =>
      index % size === 0 || pieces[index - 1]?.text.length === LONGEST_PIECE;
    return { lines: pieces, starts: [...pieces.keys()].filter(opensBlock) };
  }, [whole]);
  return (
    <>
      {starts.map((start, index) => (
        <LineBlock
          key={start}
          first={start === 0}
          lines={lines.slice(start, starts[index + 1])}
          lead={lines.slice(Math.max(0, start - LEAD_LINES), start)}
          language={language}
        />
      ))}
    </>
  );
}

/** How many columns of line numbers there are, and how wide each is. */
function gutterOf(lines: Line[]): { className: string; digits: number } {
  const numbers = lines.flatMap((line) => [...(line.numbers ?? []), line.beside?.numbers?.[1] ?? null]);
  const largest = numbers.reduce<number>((most, number) => Math.max(most, number ?? 0), 0);
  const isDiff = lines.some((line) => line.numbers?.length === 2 || line.beside);
  const isSingle = isDiff && !lines.some((line) => line.numbers?.[0]);
  return {
    className: `${isDiff ? 'diff' : ''} ${largest ? 'numbered' : ''} ${isSingle ? 'single' : ''}`,
    digits: largest ? String(largest).length : 0,
  };
}

/** Code, a diff or output. A long one shows its head and tail, then all of it on request. */
export function Lines({ lines, language, copy, whole }: Props): JSX.Element {
  const printing = useContext(Printing);
  const sought = useContext(Sought);
  const tabIndex = useContext(TabIndex);
  const box = useRef<HTMLDivElement>(null);
  const memoryKey = `${useContext(Place)} ${lines.length}`;
  const [asked, setAsked] = useState(expanded.has(memoryKey));
  const excerpt = useMemo(() => (whole ? null : excerptOf(lines)), [lines, whole]);
  const gutter = useMemo(() => gutterOf(lines), [lines]);
  const holdsSought = useMemo(() => !!sought && lines.some((line) => sought.test(line.text)), [lines, sought]);
  const open = holdsSought || asked;
  const setOpen = (value: boolean): void => {
    expanded[value ? 'add' : 'delete'](memoryKey);
    setAsked(value);
  };
  // It stays open when the search ends, or the reader would lose their place.
  useEffect(() => void (holdsSought && excerpt && setOpen(true)), [holdsSought, excerpt]);
  const toggle = (): void => {
    setOpen(!open);
    if (open) requestAnimationFrame(() => box.current?.scrollIntoView({ block: 'nearest' }));
  };
  if (printing) {
    // Output is one run of text, which keeps a long session's printout light.
    return (
      <div class={`lines ${gutter.className}`} style={{ '--digits': gutter.digits }}>
        {gutter.className.trim() ? (
          lines.map((line) => <LineView line={line} />)
        ) : (
          <div class="line">{lines.map(({ text }) => text).join('\n')}</div>
        )}
      </div>
    );
  }
  const tailStart = lines.length - (excerpt?.tail.length ?? 0);
  const hidden = excerpt?.hiddenLines
    ? `${plural(lines.length, 'line')}`
    : `${formatNumber(excerpt?.hiddenLength ?? 0)} more characters`;
  return (
    <div ref={box} class={`lines ${gutter.className}`} style={{ '--digits': gutter.digits }}>
      {copy && <CopyButton text={copy} />}
      {excerpt && !open ? (
        <StyledLines lines={excerpt.head} language={language} />
      ) : (
        <Blocks lines={lines} language={language} />
      )}
      {excerpt && !holdsSought && (
        <button type="button" class="more" aria-expanded={!!open} tabIndex={tabIndex} onClick={toggle}>
          {open ? 'Show less' : `Show all ${hidden}`}
        </button>
      )}
      {excerpt && !open && (
        <StyledLines
          lines={excerpt.tail}
          lead={lines.slice(Math.max(0, tailStart - LEAD_LINES), tailStart)}
          language={language}
        />
      )}
    </div>
  );
}

interface CodeProps {
  code: string;
  language?: string | null;
  startLine?: number | null;
  whole?: boolean;
}

export function Code({ code, language, startLine, whole }: CodeProps): JSX.Element {
  const lines = useMemo(
    () =>
      linesOf(plainText(code)).map((text, index) => ({ text, numbers: startLine ? [startLine + index] : undefined })),
    [code, startLine],
  );
  return <Lines lines={lines} language={language} copy={code} whole={whole} />;
}

export function Output({ text }: { text: string }): JSX.Element {
  const lines = useMemo(() => terminalLines(text.replace(/^\n+/, '')), [text]);
  const copy = useMemo(() => plainText(text), [text]);
  return <Lines lines={lines} copy={copy} />;
}
