import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { TabIndex } from '../data/context.ts';
import { hashOf } from '../shell/route.ts';
import { IconButton } from './icon.tsx';
import { toast } from './toast.tsx';

export const NOT_COPIED = 'The browser did not allow copying';

export async function wasCopied(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

export async function copyText(text: string, done = 'Copied'): Promise<void> {
  toast((await wasCopied(text)) ? done : NOT_COPIED);
}

export const copyLink = (step?: string): Promise<void> =>
  copyText(location.href.split('#')[0] + hashOf({ step }), 'Link copied');

export function CopyButton({ text }: { text: string }): JSX.Element {
  return (
    <IconButton icon="copy" label="Copy" class="copy" tabIndex={useContext(TabIndex)} onClick={() => copyText(text)} />
  );
}
