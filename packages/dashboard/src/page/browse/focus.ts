const STORAGE_KEY = 'vibe-replay-opened';

const links = (): HTMLAnchorElement[] => [...document.querySelectorAll<HTMLAnchorElement>('.entries a.opens')];

export function moveFocus(by: 1 | -1): void {
  const all = links();
  const next = all[all.indexOf(document.activeElement as HTMLAnchorElement) + by];
  (next ?? (by < 0 ? document.querySelector<HTMLElement>('.finder input') : null))?.focus();
}

/** Without the token, which is stored nowhere. */
const placeOf = ({ search, hash }: HTMLAnchorElement): string => new URLSearchParams(search).get('session') + hash;

export function rememberLink(link: HTMLAnchorElement): void {
  try {
    sessionStorage.setItem(STORAGE_KEY, placeOf(link));
  } catch {
    // With storage blocked, the list only starts from its top.
  }
}

/** Coming back from a session leads to the link that opened it, unless the reader has gone on to something else. */
export function returnToLink(): void {
  try {
    const place = sessionStorage.getItem(STORAGE_KEY);
    sessionStorage.removeItem(STORAGE_KEY);
    if (document.activeElement !== document.body) return;
    links()
      .find((link) => placeOf(link) === place)
      ?.focus();
  } catch {}
}
