import { eachMatch, type Finding, isPlaceholder, looksRandom, secretAt } from './finding.ts';

interface Rule {
  name: string;
  /** Text that must be there, looked for first because that is far quicker than the pattern. */
  hints: string[];
  /** Ends with the secret, as its only group. */
  pattern: RegExp;
  accepts?(value: string): boolean;
}

/** Secrets that are known by what stands before them. */
const RULES: Rule[] = [
  {
    name: 'Password in a URL',
    hints: ['://'],
    pattern: /:\/\/[^\s:/"'<>]{0,100}:([^\s/"'<>]{1,200})(?=@[\w[$])/g,
    accepts: (value) => !/^\d+[?#]/.test(value),
  },
  { name: 'Token in a URL', hints: ['://'], pattern: /:\/\/([\w-]{20,200})(?=:?@)/g, accepts: looksRandom },
  {
    name: 'Signed URL',
    hints: ['?'],
    pattern:
      /[?&;](?:X-(?:Amz|Goog)-(?:Signature|Credential|Security-Token)|x-(?:amz|goog)-signature|[Ss]ignature|sig|key|hmac|jwt)=([\w%+/=.~-]{16,})/g,
  },
  {
    name: 'Authorization header',
    hints: ['uthorization', 'AUTHORIZATION'],
    pattern:
      /authorization\\?["']?\]? ?[:=,] ?\\?["'`]?(?:(?:bearer|basic|token|bot|apikey) +|(?=[\w.-]{20}))([\w.~+/=-]{6,})/gi,
    accepts: (value) => looksRandom(value) || value.endsWith('=') || !/token|key|cred|auth/i.test(value),
  },
  {
    name: 'Bearer token',
    hints: ['earer '],
    pattern: /[Bb]earer +([\w.~+/=-]{11,}[\w=])/g,
    accepts: (value) => looksRandom(value) || /[A-Za-z]{24}/.test(value),
  },
  {
    name: 'Cookie',
    hints: ['ookie:'],
    pattern: /=(?<=[Cc]ookie: [^\n]{1,300}=)([\w%+/.:|~-]{16,}={0,2})/g,
    accepts: looksRandom,
  },
  {
    name: 'Command-line secret',
    hints: ['--pass', '--token', '--api-key', '--secret', '--client-secret'],
    pattern: /--(?:password|passphrase|token|api-key|secret|client-secret) ["']?([^\s"'`-][^\s"'`]{5,200})/g,
    accepts: looksRandom,
  },
  {
    name: 'curl password',
    hints: ['curl'],
    pattern: /curl [^\n|]{0,300}?(?:-u|--user) ?["']?[^\s:"']{1,100}:([^\s"']{1,200})/g,
  },
  {
    name: 'Command-line password',
    hints: ['mysql', 'sshpass'],
    pattern: /(?:mysql(?:dump|admin)? (?:[^\n|]{0,200}? )?-p|sshpass -p ?)["']?([^\s"']{3,200})/g,
  },
  { name: 'Password in XML', hints: ['assword>'], pattern: /<[Pp]assword>([^\s<]{3,200})(?=<\/)/g },
  {
    name: 'Password in prose',
    hints: ['assword is', "ASSWORD '", 'IDENTIFIED BY'],
    pattern: /(?:[Pp]assword is:? ["'`]?|(?:PASSWORD|IDENTIFIED BY) ')([^\s"'`]{5,200}[^\s"'`.,;)])/g,
    accepts: looksRandom,
  },
];

export function findCredentials(text: string, found: Finding[]): void {
  for (const { name, hints, pattern, accepts } of RULES) {
    if (!hints.some((hint) => text.includes(hint))) continue;
    eachMatch(text, pattern, ({ 0: whole, 1: value = '', index }) => {
      if (isPlaceholder(value) || (accepts && !accepts(value))) return;
      found.push(secretAt(index + whole.length - value.length, value.length, name));
    });
  }
}
