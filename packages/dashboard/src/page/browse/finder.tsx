import { Icon, IconButton } from '@vibe-replay/viewer/controls/icon.tsx';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { address, go } from '../address.ts';
import { moveFocus } from './focus.ts';

const TYPING_PAUSE_MS = 120;
const LONGEST_QUERY = 1000;

export function Finder(): JSX.Element {
  const { q = '' } = address.value;
  const [typed, setTyped] = useState(q);
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number | undefined>(undefined);
  useEffect(() => void (timer.current === undefined && setTyped(q)), [q]);
  useEffect(() => () => clearTimeout(timer.current), []);
  const type = (text: string): void => {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => {
      timer.current = undefined;
      // One search is one entry in the browser's history, however many keys it took.
      go({ q: text }, address.value.q ? 'replaceState' : 'pushState');
    }, TYPING_PAUSE_MS);
  };
  const clear = (): void => {
    type('');
    input.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || !['ArrowDown', 'Enter'].includes(event.key)) return;
    event.preventDefault();
    moveFocus(1);
  };
  return (
    <search class="finder search-frame">
      <Icon name="search" />
      <input
        ref={input}
        type="search"
        aria-label="Search every session"
        placeholder="Search prompts, code and output"
        autocomplete="off"
        spellcheck={false}
        maxLength={LONGEST_QUERY}
        value={typed}
        onInput={(event) => type(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {typed ? <IconButton icon="cross" label="Clear the search" onClick={clear} /> : <kbd class="wide-only">/</kbd>}
    </search>
  );
}
