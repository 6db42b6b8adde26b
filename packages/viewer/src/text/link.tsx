import type { ComponentChildren, JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { TabIndex } from '../data/context.ts';

export const isSafeUrl = (url: string): boolean => /^(?:https?:\/\/|mailto:)/i.test(url);

/** A link out of the page. An address with any other scheme is shown as text. */
export function ExternalLink({ url, children }: { url: string; children: ComponentChildren }): JSX.Element {
  const tabIndex = useContext(TabIndex);
  if (!isSafeUrl(url)) {
    return (
      <>
        {children} <span class="muted">({url})</span>
      </>
    );
  }
  return (
    <a href={url} title={url} target="_blank" rel="noopener noreferrer" tabIndex={tabIndex}>
      {children}
    </a>
  );
}
