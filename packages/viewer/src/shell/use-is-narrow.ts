import { signal } from '@preact/signals';

/** The same width as in the stylesheets. */
const query = matchMedia('(max-width: 719px)');
const narrow = signal(query.matches);
query.addEventListener('change', () => {
  narrow.value = query.matches;
});

export const useIsNarrow = (): boolean => narrow.value;
