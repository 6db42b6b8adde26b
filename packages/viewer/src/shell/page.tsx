import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** Where each page was left, so that coming back from a step returns to the link that led there. */
const offsets = new Map<string, number>();

/** A view that scrolls as a whole. It takes the focus, so that the arrow keys and Tab start from its top. */
export function Page({ name, id, children }: { name: string; id: string; children: ComponentChildren }): JSX.Element {
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    main.current?.focus({ preventScroll: true });
    main.current?.scrollTo(0, offsets.get(id) ?? 0);
  }, [id]);
  return (
    <main
      ref={main}
      class="page scroller"
      aria-label={name}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
      tabIndex={0}
      onScroll={(event) => offsets.set(id, event.currentTarget.scrollTop)}
    >
      {children}
    </main>
  );
}
