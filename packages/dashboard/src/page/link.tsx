import type { ComponentProps, JSX } from 'preact';
import { type Address, go, hrefOf } from './address.ts';

/** Changes the address without loading the page again. */
export function Link({ to, ...rest }: { to: Address } & Omit<ComponentProps<'a'>, 'role'>): JSX.Element {
  const follow = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  };
  return <a {...rest} href={hrefOf(to)} onClick={follow} />;
}
