const STORAGE_KEY = 'vibe-replay-theme';
const root = document.documentElement;

/** Storage throws in a sandboxed frame or with cookies blocked. The choice then lasts for this visit. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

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
