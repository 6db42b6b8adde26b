import { signal } from '@preact/signals';
import { isLocked } from '../data/embedded.ts';
import type { Left } from './left.ts';
import { howLeft } from './left.ts';

export const VIEWS = ['overview', 'replay', 'changes', 'insights'] as const;
export type View = (typeof VIEWS)[number];

/** The URL's fragment: a view, `#step=12.3` or `#file=PATH`, with `&session=2` where a file holds several. */
export interface Route {
  view: View;
  session: number;
  step?: string;
  file?: string;
  /** With `&find=TEXT`, a step opens with this text searched for. */
  find?: string;
  /** All of the fragment, for a view that keeps more of its place there. */
  parameters: URLSearchParams;
  /** Set where the reader has been here before: after Back, Forward or a reload. */
  left?: Left;
}

function parseRoute(hash: string, left?: Left): Route {
  const parameters = new URLSearchParams(hash.slice(1));
  const step = parameters.get('step') ?? undefined;
  const file = parameters.get('file') ?? undefined;
  const view = step ? 'replay' : file ? 'changes' : (VIEWS.find((name) => parameters.has(name)) ?? VIEWS[0]);
  const find = parameters.get('find') ?? undefined;
  return { view, step, file, find, parameters, left, session: (Number(parameters.get('session')) || 1) - 1 };
}

// A reload shortens the texts that were shown whole, so distances within rows no longer hold.
export const route = signal(parseRoute(location.hash, { ...history.state, top: undefined }));

export function hashOf({ view = 'replay', step, file, session = route.peek().session }: Partial<Route>): string {
  const place = step ? `step=${step}` : file ? new URLSearchParams({ file }) : view;
  return `#${place}${session ? `&session=${session + 1}` : ''}`;
}

/** The page's own address is not to be relied on inside a frame, so the route is kept here too. */
function writeHash(method: 'pushState' | 'replaceState', hash: string, left?: Left): void {
  try {
    // The browser's history must not learn an encrypted replay's paths.
    history[method](left, '', isLocked() ? hash.replace(/file=[^&]*/, 'changes') : hash);
  } catch {}
}

let replaceTimer: number | undefined;
/** Writes the address that `reflect` is holding back. */
let writePending: (() => void) | undefined;

function dropPending(): void {
  clearTimeout(replaceTimer);
  writePending = undefined;
}

/** Notes the reader's place in the current entry of the browser's history. */
function keepPlace(): void {
  writePending?.();
  writeHash('replaceState', location.hash, howLeft());
}

/** Goes somewhere, by default leaving a way back to the very place that was left. */
export function navigate(hash: string, method: 'pushState' | 'replaceState' = 'pushState'): void {
  keepPlace();
  if (hash !== location.hash) writeHash(method, hash);
  route.value = parseRoute(hash);
}

/** Comes before a jump, so that Back undoes it. Gives a function that undoes it too. */
export function leaveWayBack(): () => void {
  keepPlace();
  const [hash, from] = [location.hash, { ...route.peek(), find: undefined, left: howLeft() }];
  writeHash('pushState', hash, from.left);
  return () => {
    dropPending();
    writeHash('replaceState', hash, from.left);
    route.value = from;
  };
}

/** Keeps the address in step with the reader. Browsers limit how often it may change. */
export function reflect(hash: string): void {
  dropPending();
  const from = location.hash;
  writePending = () => {
    dropPending();
    // The address can change before the page hears of it, and the entry that it went to must stay as it is.
    if (location.hash === from && route.peek().view === parseRoute(hash).view)
      writeHash('replaceState', hash, howLeft());
  };
  replaceTimer = window.setTimeout(writePending, 100);
}

export function followLinks(): void {
  addEventListener('popstate', ({ state }) => {
    dropPending();
    route.value = parseRoute(location.hash, state ?? undefined);
  });
  addEventListener('click', (event) => {
    const hash = (event.target as Element).closest('a[href^="#"]')?.getAttribute('href');
    if (!hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(hash);
  });
}
