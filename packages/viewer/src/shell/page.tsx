import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { route } from './route.ts';

interface Props {
  name: string;
  isShown: boolean;
  children: ComponentChildren;
}

/**
 * A view that scrolls as a whole. Once drawn it is only hidden, so that it keeps what the reader opened. It takes the
 * focus, so that the arrow keys and Tab start from its top, or after Back from the link that led away.
 */
export function Page({ name, isShown, children }: Props): JSX.Element | null {
  const main = useRef<HTMLElement>(null);
  const offset = useRef(0);
  const focused = useRef<HTMLElement | null>(null);
  useLayoutEffect(() => {
    if (!isShown) return;
    const link = route.peek().left && focused.current?.isConnected && focused.current;
    (link || main.current)?.focus({ preventScroll: true });
    main.current?.scrollTo(0, offset.current);
  }, [isShown]);
  if (!isShown && !main.current) return null;
  return (
    <main
      ref={main}
      class="page scroller"
      aria-label={name}
      hidden={!isShown}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
      tabIndex={0}
      onScroll={({ currentTarget }) => {
        if (isShown) offset.current = currentTarget.scrollTop;
      }}
      onFocusIn={({ target }) => {
        focused.current = target as HTMLElement;
      }}
    >
      {children}
    </main>
  );
}
