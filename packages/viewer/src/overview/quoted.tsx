import { gistOf, type Quote } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Printing, TabIndex } from '../data/context.ts';
import { StepLink } from '../shell/step-link.tsx';
import { Markdown } from '../text/markdown.tsx';

const PLAN_LENGTH = 600;

interface Props {
  quote: Quote;
  lines: number;
  typed?: boolean;
  note?: string;
  session?: number;
}

/** The opening lines of a prompt or reply, so that the answers below it stay on the first screen. */
export function Quoted({ quote, lines, typed, note, session }: Props): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(useContext(Printing));
  const [overflows, setOverflows] = useState(false);
  // A plan opens with headings, which would fill the few lines.
  const isPlan = !!typed && quote.text.startsWith('# ');
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || open) return;
    const measure = (): void => setOverflows(element.scrollHeight > element.clientHeight + 1);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [open]);
  return (
    <>
      <div ref={box} class={open ? '' : 'opening'} style={{ '--lines': lines }}>
        <TabIndex.Provider value={overflows && !open ? -1 : 0}>
          {isPlan && !open ? (
            <p>{gistOf(quote, PLAN_LENGTH)}</p>
          ) : (
            <Markdown text={quote.isCut ? `${quote.text} …` : quote.text} typed={typed && !isPlan} />
          )}
        </TabIndex.Provider>
      </div>
      <p class="evidence">
        {(overflows || isPlan) && (
          <button type="button" class="text-button" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? 'Show less' : 'Show more'}
          </button>
        )}
        <StepLink step={quote.step} session={session} />
        {quote.hasImage && <span>with an image</span>}
        {note && <span>{note}</span>}
      </p>
    </>
  );
}
