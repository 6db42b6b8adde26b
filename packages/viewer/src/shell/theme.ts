import { withStorage } from './storage.ts';

const STORAGE_KEY = 'vibe-replay-theme';
const root = document.documentElement;

export function restoreTheme(): void {
  withStorage((storage) => {
    const theme = storage.getItem(STORAGE_KEY);
    if (theme) root.dataset.theme = theme;
  });
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const theme = (root.dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  if (theme === system) delete root.dataset.theme;
  else root.dataset.theme = theme;
  withStorage((storage) => (theme === system ? storage.removeItem(STORAGE_KEY) : storage.setItem(STORAGE_KEY, theme)));
}
