import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';

/** Whether an element is on screen, or nearly. */
export function useNearScreen(ref: RefObject<HTMLElement | null>, initially: boolean): boolean {
  const [near, setNear] = useState(initially);
  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    const observer = new IntersectionObserver((entries) => setNear(!!entries.at(-1)?.isIntersecting), {
      root: element.closest('.scroller'),
      rootMargin: '300px',
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [ref]);
  return near;
}
