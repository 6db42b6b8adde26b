import { signal } from '@preact/signals';
import { isLocked } from '../data/embedded.ts';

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
}

function parseRoute(hash: string): Route {
  const parameters = new URLSearchParams(hash.slice(1));
  const step = parameters.get('step') ?? undefined;
  const file = parameters.get('file') ?? undefined;
  const view = step ? 'replay' : file ? 'changes' : (VIEWS.find((name) => parameters.has(name)) ?? VIEWS[0]);
  const find = parameters.get('find') ?? undefined;
  return { view, step, file, find, parameters, session: (Number(parameters.get('session')) || 1) - 1 };
}

export const route = signal(parseRoute(location.hash));

export function hashOf({ view = 'replay', step, file, session = route.peek().session }: Partial<Route>): string {
  const place = step ? `step=${step}` : file ? new URLSearchParams({ file }) : view;
  return `#${place}${session ? `&session=${session + 1}` : ''}`;
}

/** The page's own address is not to be relied on inside a frame, so the route is kept here too. */
function writeHash(method: 'pushState' | 'replaceState', hash: string): void {
  try {
    // The browser's history must not learn an encrypted replay's paths.
    history[method](null, '', isLocked() ? hash.replace(/file=[^&]*/, 'changes') : hash);
  } catch {}
}

let replaceTimer: number | undefined;
/** Writes the address that `reflect` is holding back. */
let writePending: (() => void) | undefined;

function dropPending(): void {
  clearTimeout(replaceTimer);
  writePending = undefined;
}

/** Goes somewhere, by default leaving a way back to the very place that was left. */
export function navigate(hash: string, method: 'pushState' | 'replaceState' = 'pushState'): void {
  writePending?.();
  if (hash !== location.hash) writeHash(method, hash);
  route.value = parseRoute(hash);
}

/** Keeps the address in step with the reader. Browsers limit how often it may change. */
export function reflect(hash: string): void {
  dropPending();
  const from = location.hash;
  if (hash === from) return;
  writePending = () => {
    dropPending();
    // Back changes the address before hashchange tells of it, and the entry that it went to must stay as it is.
    if (location.hash === from && route.peek().view === parseRoute(hash).view) writeHash('replaceState', hash);
  };
  replaceTimer = window.setTimeout(writePending, 100);
}

export function followLinks(): void {
  addEventListener('hashchange', () => {
    dropPending();
    route.value = parseRoute(location.hash);
  });
  addEventListener('click', (event) => {
    const hash = (event.target as Element).closest('a[href^="#"]')?.getAttribute('href');
    if (!hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    navigate(hash);
  });
}
