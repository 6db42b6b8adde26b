import { useLayoutEffect, useRef } from 'preact/hooks';

/** Handles single keys, leaving typing, browser shortcuts, dialogs and a focused control's own keys alone. */
export function useKeys(actions: Record<string, () => void>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const target = event.target as Element;
      const action = Object.hasOwn(latest.current, event.key) && latest.current[event.key];
      // AltGr, which some layouts need for `/` and `?`, reports itself as Ctrl and Alt.
      const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState('AltGraph'));
      if (!action || isShortcut || event.defaultPrevented) return;
      if (target.closest('dialog, textarea, input:not([type=range])')) return;
      // Typing in a menu chooses among its options.
      if (target.closest('select') && event.key !== 'Escape') return;
      if (target.closest('button, summary') && [' ', 'Enter'].includes(event.key)) return;
      if (target.closest('a') && event.key === 'Enter') return;
      if (target.closest('input') && /^(?:Home|End|Arrow)/.test(event.key)) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
