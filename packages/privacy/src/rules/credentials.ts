import { eachMatch, type Finding, isJumble, isPlaceholder, looksRandom, secretAt } from './finding.ts';

interface Rule {
  name: string;
  /** Opens with literal text, which the engine skips to quickly, and ends with the secret, as its only group. */
  pattern: RegExp;
  /** Part of every match. Looking for plain text first is quicker still. */
  needs?: string;
  accepts?(value: string): boolean;
}

const isNoWord = (value: string): boolean =>
  looksRandom(value) || isJumble(value) || (/^(?=\w{12,}$).*[a-z][A-Z]/.test(value) && !/pass/i.test(value));

/** Secrets that are known by what stands before them. */
const RULES: Rule[] = [
  {
    name: 'Password in a URL',
    needs: '@',
    pattern: /:\/\/[^\s:/"'<>]{0,100}:([^\s/"'<>]{1,200})(?=@[\w[$])/g,
    accepts: (value) => !/^\d+[?#]/.test(value),
  },
  { name: 'Password in a DSN', needs: '@', pattern: /:([^\s:"'`]{3,200})(?=@(?:tcp|unix)\()/g },
  { name: 'Token in a URL', needs: '@', pattern: /:\/\/([\w-]{20,200})(?=:?@)/g, accepts: looksRandom },
  {
    name: 'Signed URL',
    pattern:
      /[?&;](?:X-(?:Amz|Goog)-(?:Signature|Credential|Security-Token)|x-(?:amz|goog)-signature|[Ss]ignature|sig|key|hmac|jwt)=([\w%+/=.~-]{16,})/g,
  },
  {
    name: 'Authorization header',
    pattern:
      /authorization\\?["']?\]? ?[:=,] ?\\?["'`]?(?:(?:bearer|basic|token|bot|apikey) +|(?=[\w.-]{20}))((?:\d+\|)?[\w.~+/=-]{6,})/gi,
    accepts: (value) => looksRandom(value) || value.endsWith('=') || !/token|key|cred|auth/i.test(value),
  },
  {
    name: 'Bearer token',
    pattern: /[Bb]earer +([\w.~+/=-]{11,}[\w=])/g,
    accepts: (value) => looksRandom(value) || /[A-Za-z]{24}/.test(value),
  },
  {
    name: 'Cookie',
    needs: 'kie: ',
    pattern: /[Cc]ookie: ([\w.-]{1,100}=[^\n"'`\\]{16,4000})/g,
    accepts: (value) => looksRandom(value) || /[A-Za-z]{24}/.test(value),
  },
  {
    name: 'Command-line secret',
    pattern: /--(?:password|passphrase|token|api-key|secret|client-secret) ["']?([^\s"'`-][^\s"'`]{5,200})/g,
    accepts: looksRandom,
  },
  {
    name: 'curl password',
    needs: 'url ',
    pattern: /curl (?:[^\n|]{0,300}? )?(?:-u|--user) ?["']?[^\s:"']{1,100}:([^\s"']{1,200})/g,
  },
  {
    name: 'Command-line password',
    pattern:
      /(?:mysql(?:dump|admin)? (?:[^\n|]{0,200}? )?-p|sshpass -p ?|docker login (?:[^\n|]{0,200}? )?-p |redis-cli (?:[^\n|]{0,200}? )?-a )["']?([^\s"']{3,200})/g,
    accepts: (value) => !/^\d+:\d+$/.test(value),
  },
  { name: 'Password in XML', needs: 'word>', pattern: /<[Pp]assword>([^\s<]{3,200})(?=<\/)/g },
  {
    name: 'Password in prose',
    pattern: /(?:[Pp]assword is:? ["'`]?|(?:PASSWORD|IDENTIFIED BY) ')([^\s"'`]{5,200}[^\s"'`.,;)])/g,
    accepts: isNoWord,
  },
  {
    name: 'Password in .netrc',
    needs: 'password ',
    pattern: /login \S{1,100}\s{1,20}password ([^\s"'`]{5,200})/g,
    accepts: isNoWord,
  },
  { name: 'Telegram token', needs: 'AA', pattern: /:(AA[\w-]{33})(?<=\d{8}:.{35})(?![\w-])/g },
  { name: 'Terraform token', needs: 'v1.', pattern: /\.atlasv1\.([\w=-]{40,})/g },
];

export function findCredentials(text: string, found: Finding[]): void {
  for (const { name, needs, pattern, accepts } of RULES) {
    // Nearly every text has no match, and this is far cheaper than setting out to visit them.
    if ((needs && !text.includes(needs)) || text.search(pattern) < 0) continue;
    eachMatch(text, pattern, ({ 0: whole, 1: value = '', index }) => {
      const start = index + whole.length - value.length;
      if (isPlaceholder(value) || text.endsWith('[masked:', start) || (accepts && !accepts(value))) return;
      found.push(secretAt(start, value.length, name));
    });
  }
}
