import { eachMatch, type Finding } from './finding.ts';

const DOMAIN =
  /(?:@|%40)((?:[A-Za-z0-9À-ɏ][A-Za-z0-9À-ɏ-]{0,62}\.){1,8}(?:[a-z]{2,24}|[A-Z]{2,24}|Com|Org|Net|Edu|Gov))(?![\w(-])/g;
const LOCAL_PART = /[\wÀ-ɏ][\wÀ-ɏ.%+-]*$/;
/** Retina images, versions, systemd units and files named with an at sign. */
const NOT_A_DOMAIN =
  /^(?:\d+(?:\.\d+)?x\.|v?\d+\.\d)|\.(?:png|jpe?g|gif|svg|webp|ico|[cm]?[jt]sx?|css|json|html?|txt|ya?ml|tgz|patch|service|socket|rb)$/;
/** These are nobody's mailbox. */
const IMPERSONAL = new Set(['git', 'noreply']);

export function findEmails(text: string, found: Finding[]): void {
  if (!text.includes('@') && !text.includes('%40')) return;
  eachMatch(text, DOMAIN, ({ 0: tail, 1: domain = '', index }) => {
    const before = text.slice(Math.max(0, index - 80), index).replace(/\\[nrt]/g, ' ');
    const name = LOCAL_PART.exec(before)?.[0];
    if (!name || IMPERSONAL.has(name) || NOT_A_DOMAIN.test(domain)) return;
    // What stands before the host of a URL is a login or a password, and has its own rule.
    if (/:\/\/[^\s/"',;?&=|<>()]*$/.test(before)) return;
    found.push({ start: index - name.length, end: index + tail.length, kind: 'email', rule: 'E-mail address' });
  });
}
