import { type MaskCounts, plural } from '@vibe-replay/model';

export function describeMasked({ secrets, emails, homes, logins }: MaskCounts): string {
  return `Masked ${plural(secrets, 'secret')}, ${plural(emails, 'e-mail address', 'e-mail addresses')}, ${plural(homes, 'home folder')} and ${plural(logins, 'login name')}. Images are not scanned.`;
}
