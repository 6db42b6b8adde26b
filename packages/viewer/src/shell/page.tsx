import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { route } from './route.ts';

/** Where each page was left, so that coming back from a step returns to the link that led there. */
const offsets = new Map<string, number>();

interface Props {
  name: string;
  id: string;
  isShown?: boolean;
  children: ComponentChildren;
}

/**
 * A view that scrolls as a whole. Once drawn it is only hidden, so that it keeps what the reader opened. It takes the
 * focus, so that the arrow keys and Tab start from its top, or after Back from the link that led away.
 */
export function Page({ name, id, isShown = true, children }: Props): JSX.Element | null {
  const main = useRef<HTMLElement>(null);
  const focused = useRef<HTMLElement | null>(null);
  useLayoutEffect(() => {
    if (!isShown) return;
    const link = route.peek().left && focused.current?.isConnected && focused.current;
    (link || main.current)?.focus({ preventScroll: true });
    main.current?.scrollTo(0, offsets.get(id) ?? 0);
  }, [id, isShown]);
  if (!isShown && !main.current) return null;
  return (
    <main
      ref={main}
      class="page scroller"
      aria-label={name}
      hidden={!isShown}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
      tabIndex={0}
      onScroll={(event) => isShown && offsets.set(id, event.currentTarget.scrollTop)}
      onFocusIn={({ target }) => {
        focused.current = target as HTMLElement;
      }}
    >
      {children}
    </main>
  );
}
