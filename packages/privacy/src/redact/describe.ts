import { type MaskCounts, plural } from '@vibe-replay/model';

/** Names only the kinds that were found. */
export function describeMasked({ secrets, emails, homes, logins }: MaskCounts): string {
  const found = [
    secrets && plural(secrets, 'secret'),
    emails && plural(emails, 'e-mail address', 'e-mail addresses'),
    homes && plural(homes, 'home folder'),
    logins && plural(logins, 'login name'),
  ].filter(Boolean);
  const last = found.pop();
  const listed = found.length ? `${found.join(', ')} and ${last}` : last;
  return `${listed ? `Masked ${listed}` : 'Found nothing to mask'}. Images are not scanned.`;
}
