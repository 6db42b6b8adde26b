import type { Page, Reason, SiteOptions } from '@vibe-replay/core/site';
import type { UpdateOptions } from './commands/options.ts';
import { ASSETS } from './host.ts';
import { passphraseFor, toPrepareOptions } from './prepare.ts';

export const toSiteOptions = async (options: UpdateOptions): Promise<SiteOptions> => ({
  ...toPrepareOptions(options),
  assets: ASSETS,
  passphrase: await passphraseFor(options),
  shareMore: options.shareMore,
  decrypt: options.decrypt,
});

export const nameOf = ({ listings, review }: Page): string => (review ? 'The review' : `Session ${listings[0]?.id}`);

const HIDDEN = {
  steps: 'steps',
  content: 'content',
  images: 'images',
  'whole-files': 'whole files',
  'masked-text': 'masked text',
};

/** Why the copy at `path` stays, and how to replace it all the same. */
export function whyKept(path: string, reasons: Reason[]): string {
  if (reasons.includes('encrypted'))
    return `${path} is encrypted. Add --encrypt to update it, or --decrypt to share it without a passphrase.`;
  if (reasons.includes('unreadable'))
    return `${path} is damaged, newer or has another passphrase, so what it hides is unknown. Add --share-more to replace it.`;
  const hidden = Object.entries(HIDDEN).flatMap(([reason, words]) => (reasons.includes(reason as Reason) ? words : []));
  return `an update would show ${new Intl.ListFormat('en').format(hidden)} that ${path} hides. Give the same options as then, or add --share-more.`;
}

export const KEPT_TITLE = 'keeps the title that it has there. --title gives it another.';
