import { signal } from '@preact/signals';
import type { FilterName } from '../api.ts';

/** All of the page's state. A session's address keeps the rest, which is the way back. */
export type Address = Partial<
  Record<FilterName | 'token' | 'view' | 'q' | 'sort' | 'page' | 'period' | 'measure' | 'session', string>
>;

const current = (): Address => Object.fromEntries(new URLSearchParams(location.search));

export const address = signal(current());

addEventListener('popstate', () => {
  address.value = current();
});

/** Empty values are left out. */
export const queryOf = (values: Record<string, string | undefined>): string =>
  String(new URLSearchParams(Object.entries(values).filter((entry): entry is [string, string] => !!entry[1])));

/** This address with a change. Any change leads to the first page, unless it says otherwise. */
export const hrefOf = (change: Address): string => `/?${queryOf({ ...address.value, page: '', ...change })}`;

export function go(change: Address, method: 'pushState' | 'replaceState' = 'pushState'): void {
  history[method](null, '', hrefOf(change));
  address.value = current();
}
