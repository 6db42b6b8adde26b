import { eachMatch, type Finding } from '../finding.ts';

const DOMAIN =
  /(?:@|%40)((?:[A-Za-z0-9À-ɏ][A-Za-z0-9À-ɏ-]{0,62}\.){1,8}(?:[a-z]{2,24}|[A-Z]{2,24}|Com|Org|Net|Edu|Gov))(?![\w-])/g;
const LOCAL_PART = /[\wÀ-ɏ][\wÀ-ɏ.%+-]*$/;

/** No member of an object is named so. They count before a suffix too: `jane@corp.com.json`. */
const CERTAIN_ENDING = /\.(?:com|org|edu|gov)(?:\.|$)/i;
/** Countries, the generic endings in wide use, and those of private networks. Any other can still be an address. */
const USUAL_ENDING =
  /\.(?:[a-z]{2}|net|mil|int|biz|info|dev|app|xyz|tech|cloud|online|site|email|pro|local|internal|corp|lan|example|test|invalid)$/i;
/** Retina images, versions, systemd units and files named with an at sign. */
const VERSION_OR_FILE =
  /^(?:\d+(?:\.\d+)?x\.|v?\d+\.[\dx])|\.(?:png|jpe?g|gif|svg|webp|ico|[cm]?[jt]sx?|css|json|html?|txt|ya?ml|tgz|gz|zip|patch|service|socket|timer|rb)$/;
/** These are nobody's mailbox. */
const IMPERSONAL = new Set(['git', 'noreply']);
/** SSH names its algorithms like addresses. */
const SSH_ALGORITHM = /^(?:\w+-[\w-]+|zlib)@(?:openssh\.com|libssh\.org)$/;
/** Kotlin's labels (`this@Form.id`), and a product with a member of the object itself (`x@self.fc`). */
const SELF = /^(?:this|super|return)@[a-z]*[A-Z][a-z]|^self\.|@(?:self|this|cls)\.|@(?:np|jnp|torch|tf)\.\w{3}/;
const SPEAKS_OF_MAIL = /mail|contact|author|maintainer|owner|admin|user|login|sender|recipient|\b(?:from|to|b?cc)\b/i;

/** Something shaped like an address, with what stands before it on its line, and after it. */
interface Candidate {
  name: string;
  domain: string;
  before: string;
  after: string;
}

/** `user@host:path`, as git and scp take it. Other text after the colon can be a password. */
function isRemotePath({ before, after }: Candidate): boolean {
  if (/^:(?:[~/]|[\w./-]+\.git\b)/.test(after)) return true;
  return /^:[\w.]/.test(after) && /\b(?:scp|rsync|git (?:clone|remote|push|pull|fetch)) |\borigin\s+$/.test(before);
}

/** A matrix product, a decorator or an instance variable: the at sign is an operator, and the dot selects a member. */
function isCode({ name, domain, before, after }: Candidate): boolean {
  // `a+@total.id`, `items.@sum.price`, and a decorator after grep's `file.py-12-`.
  if (SELF.test(`${name}@${domain}`) || /[.+-]$/.test(name)) return true;
  // A call, an index or one more member follows.
  if (/^(?:\(|\[[\w:-]+[\],:]|\.(?:m?T\b|[a-z]+[A-Z_]))/.test(after)) return true;
  const isQuoted = /["'<]$|mailto:$/.test(before);
  const isOperand = /(?: [-+*/:]?= |\breturn |\w[([]| [+*/] )$/.test(before) && !SPEAKS_OF_MAIL.test(before);
  const hasShortNames = name.length <= 2 && domain.indexOf('.') <= 2;
  if (USUAL_ENDING.test(domain)) return isOperand && hasShortNames;
  return !isQuoted && (isOperand || hasShortNames || /^(?:if|unless|puts|elsif|in)$/.test(name));
}

function isAddress(candidate: Candidate): boolean {
  const { name, domain, before } = candidate;
  if (IMPERSONAL.has(name) || SSH_ALGORITHM.test(`${name}@${domain}`) || isRemotePath(candidate)) return false;
  // What stands before the host of a URL is a login or a password, and has its own rule.
  if (/:\/\/[^\s/"',;?&=|<>()]*$/.test(before)) return false;
  return CERTAIN_ENDING.test(domain) || !(VERSION_OR_FILE.test(domain) || isCode(candidate));
}

export function findEmails(text: string, found: Finding[]): void {
  if (!text.includes('@') && !text.includes('%40')) return;
  eachMatch(text, DOMAIN, ({ 0: tail, 1: domain = '', index }) => {
    const near = text.slice(Math.max(0, index - 120), index).replace(/\\[nr]/g, '\n');
    const line = near.slice(near.lastIndexOf('\n') + 1).replaceAll('\\t', ' ');
    const name = LOCAL_PART.exec(line.slice(-80))?.[0];
    if (!name) return;
    const end = index + tail.length;
    if (isAddress({ name, domain, before: line.slice(0, -name.length), after: text.slice(end, end + 120) }))
      found.push({ start: index - name.length, end, kind: 'email', rule: 'E-mail address' });
  });
}
