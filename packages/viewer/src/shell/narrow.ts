import { signal } from '@preact/signals';

/** The same width as in the stylesheets. */
const query = matchMedia('(max-width: 719px)');
const narrow = signal(query.matches);
query.addEventListener('change', () => {
  narrow.value = query.matches;
});

/** A component that asks renders again when the answer changes. */
export const isNarrow = (): boolean => narrow.value;
