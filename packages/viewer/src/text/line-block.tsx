import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { changedWords } from './diff-lines.ts';
import { useHighlight } from './highlight.ts';
import { type Line, type Stretch, segmentsOf } from './line.ts';
import { useNearScreen } from './use-near-screen.ts';

const SIGNS = { added: '+', removed: '−', heading: '', blank: '' };
/** Past this, a line's colours would cost more elements than a screenful of code. */
const MAX_STRETCHES = 200;

export function LineView({ line, syntax = [] }: { line: Line; syntax?: Stretch[] }): JSX.Element {
  const layers = [line.stretches ?? syntax, changedWords(line)].filter((layer) => layer.length <= MAX_STRETCHES);
  const [first, second] = line.numbers ?? [];
  // Numbers and signs are drawn by the stylesheet, so that copying gives the code alone.
  return (
    <div
      class={`line ${line.kind ?? ''}`}
      data-first={first}
      data-second={second}
      data-sign={line.kind && SIGNS[line.kind]}
    >
      {segmentsOf(line.text, layers).map(({ text, stretches }) =>
        stretches.length ? (
          <span class={stretches.map(({ className }) => className).join(' ')} style={stretches[0]?.style}>
            {text}
          </span>
        ) : (
          text
        ),
      )}
      {'\n'}
    </div>
  );
}

const textOf = (lines: Line[]): string => lines.map((line) => line.text).join('\n');

interface BlockProps {
  lines: Line[];
  /** Some of the lines before, so that a block that starts inside a comment is coloured as one. */
  lead?: Line[];
  language?: string | null;
}

export function StyledLines({ lines, lead = [], language }: BlockProps): JSX.Element {
  const all = [...lead, ...lines];
  const isSplit = !!lines[0]?.beside;
  const left = useHighlight(textOf(all), language);
  const right = useHighlight(
    isSplit ? textOf(all.flatMap((line) => line.beside ?? [])) : '',
    isSplit ? language : null,
  );
  return (
    <>
      {lines.map((line, index) => {
        const view = <LineView key={index} line={line} syntax={left?.[lead.length + index]} />;
        return line.beside ? (
          <div key={index} class="pair">
            {view}
            <LineView line={line.beside} syntax={right?.[lead.length + index]} />
          </div>
        ) : (
          view
        );
      })}
    </>
  );
}

/** Away from the screen a block is one run of plain text: it can be selected and found, yet costs one element. */
export function LineBlock(props: BlockProps & { first: boolean }): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  const near = useNearScreen(ref, props.first);
  return (
    <div ref={ref} class={near ? 'block' : 'block far'} style={{ '--lines': props.lines.length }}>
      {near ? <StyledLines {...props} /> : `${textOf(props.lines)}\n`}
    </div>
  );
}
