import { eachMatch, type Finding, isGibberish, isJumble, isPlaceholder, looksRandom, secretAt } from '../finding.ts';
import { isNoSecret, isNoWord, isVariableName, isWords } from './values.ts';

interface Rule {
  name: string;
  /** Opens with literal text, which the engine skips to quickly, and ends with the secret, as its only group. */
  pattern: RegExp;
  /** Every match has one of these. Looking for them first is quicker still, unless they open with common letters. */
  needs?: string[];
  accepts?(value: string): boolean;
}

const isLiteral = (value: string): boolean =>
  !isNoSecret(value) && !isVariableName(value) && !/^pass(?:word)?$/i.test(value);
const isMarked = (value: string): boolean => isLiteral(value) && isNoWord(value) && /[\d!@#$%^&*]/.test(value);

/** Secrets that are known by what stands before them. */
const RULES: Rule[] = [
  {
    name: 'Password in a URL',
    needs: ['@'],
    pattern: /:\/\/[^\s:/"'<>]*:([^\s/"'<>]+)(?=@[\w[$])/g,
    accepts: (value) => !/^\d+[?#]/.test(value) && !/^pass(?:word)?$/i.test(value) && !isVariableName(value),
  },
  // `app:…@tcp(db:3306)/shop`
  { name: 'Password in a DSN', needs: ['@tcp(', '@unix('], pattern: /:([^\s:"'`]{3,})(?=@(?:tcp|unix)\()/g },
  // `sqlplus scott/…@db`
  {
    name: 'Password in a DSN',
    needs: ['qlplus ', 'pdp ', 'rman target', ':thin:'],
    pattern: /(?:(?:sqlplus|expdp|impdp|rman target) (?:-\w+ )?|oracle:thin:)\w+\/([^\s@]+)(?=@)/g,
  },
  { name: 'Token in a URL', needs: ['@'], pattern: /:\/\/([\w-]{20,})(?=:?@)/g, accepts: looksRandom },
  {
    name: 'Signed URL',
    pattern:
      /[?&;](?:X-(?:Amz|Goog)-(?:Signature|Credential|Security-Token)|x-(?:amz|goog)-signature|[Ss]ignature|sig|key|hmac|jwt|appid|code|session_?id|jsessionid)=([\w%+/=.~-]{16,})/g,
    accepts: (value) => isGibberish(value) || isJumble(value) || (/^\w{24}/.test(value) && !isWords(value)),
  },
  {
    name: 'Authorization header',
    pattern:
      /authorization\\?["']?\]?(?: ?(?:=>|[:=,]) ?| (?=["'])|["']?,\s{1,40}["']?value["']?: ?|","value":)\[?\\?["'`]?(?:(?:bearer|basic|token|bot|api-?key|key|ssws|splunk|oauth|negotiate|ntlm|dpop) +|(?=[\w.-]{20}))((?:\d+\|)?[\w.~+/=-]{6,}(?::[\w-]{8,})?)/gi,
    accepts: (value) => !isWords(value) || (/^[a-z]{10,}$/.test(value) && !/token|key|cred|auth/i.test(value)),
  },
  {
    name: 'Bearer token',
    needs: ['earer'],
    pattern: /[Bb]earer +([\w.~+/=-]{11,}[\w=])/g,
    accepts: (value) => !isWords(value) || /[a-z]{24}/.test(value),
  },
  // `CREATE USER app IDENTIFIED WITH caching_sha2_password BY '…'`, `ALTER ROLE app PASSWORD '…'`
  {
    name: 'Password in SQL',
    needs: ['FIED ', 'fied '],
    pattern: /(?:IDENTIFIED|identified) (?:(?:WITH|with) \w+ )?(?:BY|by) \\?["']([^\s"'\\]+)/g,
    accepts: isLiteral,
  },
  { name: 'Password in SQL', needs: ['IDENTIFIED BY'], pattern: /IDENTIFIED BY ([\w#$]+)/g, accepts: isMarked },
  {
    name: 'Password in SQL',
    needs: ['PASSWORD ', "word '", 'word = '],
    pattern:
      /(?:(?<!_)PASSWORD(?: FOR \S{1,100} =)?|(?:[Ww]ith|WITH|login|encrypted) password) (?:= )?[NE]?\\?'([^\s'\\]+)(?=\\?')/g,
    accepts: isLiteral,
  },
  {
    name: 'Password in .netrc',
    needs: ['password '],
    pattern:
      /(?:machine \S{1,100}|default)\s{1,20}(?:\d+[→\t]\s*)?login \S{1,100}\s{1,20}(?:\d+[→\t]\s*)?password ([^\s"'`]{4,})/g,
    accepts: isLiteral,
  },
  // `host:5432:shop:app:…`
  {
    name: 'Password in .pgpass',
    pattern: /:(?:[56]\d{3,4}|\*):[a-zA-Z_*][\w-]*:[a-zA-Z_][\w.@-]*:([^\s"']{4,})(?![^\n"'])/g,
    accepts: isLiteral,
  },
  // `/etc/shadow`, `.htpasswd`, a users table.
  {
    name: 'Password hash',
    needs: ['$'],
    pattern: /\$(?:2[aby]\$\d\d|apr1|[156y]|argon2(?:id?|d)\$v=\d+\$[\w=,]+)\$([\w./+$=]{22,})/g,
    accepts: isGibberish,
  },
  // `auth=("ann", "…")`, `HTTPBasicAuth("ann", "…")`, `smtp.login(user, "…")`
  {
    name: 'Password in a call',
    needs: [',"', ', "', ",'", ", '"],
    pattern:
      /(?:[aA]uth(?:enticate|entication|enticationToken)?|Credentials?|[lL]og[iI]n(?:As|_as)?|[sS]ign_?[iI]n\w{0,24}|\.basic|simple_bind_s)(?: ?[=:] ?[([]|\()(?:["'][^\s"']{0,100}["']|[\w.]{1,40}), ?["']([^\s"']{3,})(?=["'](?:\.toCharArray\(\))?(?:[)\]]|, ?[\w"']))/g,
    accepts: (value) =>
      isLiteral(value) && !/^[\w.+-]+@[\w-]+\.[a-z.]+$/.test(value) && (isNoWord(value) || /^[a-z]{6,}$/.test(value)),
  },
  // `getConnection(url, "app", "…")`, `PlainAuth("", "ann", "…", host)`, `new PDO($dsn, "app", "…")`
  {
    name: 'Password in a call',
    needs: ['Connection(', 'PlainAuth(', 'PDO(', 'qli', 'Sequelize('],
    pattern:
      /(?:getConnection|PlainAuth|PDO|mysqli(?:_connect)?|new Sequelize)\((?:(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w.$]{1,40}), ?){2}["']([^\s"']{3,})(?=["'])/g,
    accepts: isLiteral,
  },
  // `createHmac("sha256", "…")`, `jwt.sign(claims, "…")`, `bcrypt.hash("…", 10)`
  {
    name: 'Secret in a call',
    needs: ['Hmac(', 'jwt.', 'bcrypt.', 'Fernet('],
    pattern:
      /(?:createHmac\(["']\w+["'], ?|jwt\.(?:sign|verify|encode|decode)\((?:[\w.]{1,40}|\{[^{}\n]{0,200}\}), ?|bcrypt\.(?:hash|compare)\w{0,4}\(b?|Fernet\(b?)["']([^\s"']{6,})(?=["'])/g,
    accepts: isLiteral,
  },
  // `log in as admin / …`, `credentials: ann:…`
  {
    name: 'Password in prose',
    pattern:
      /(?:[Cc]red(?:ential)?s|[Ll]og ?in|[Ss]ign in|[Uu]ser(?:name)?\/pass(?:word)?)(?: (?:for|to) [\w -]{1,30}?)?(?:\**:\**| are:?| is:?| with| as| using) `?[\w.@+-]{2,60}`?(?: \/ |[:/]| and )`?([^\s"'`/]{5,}[^\s"'`.,;)/])(?![^\s"'`.,;)])/g,
    accepts: (value) => isMarked(value) && !/^[\d:-]+$|[([{]|\.\w+:\d|^[a-z]+(?:[-_.][a-z\d]+)+$/.test(value),
  },
  // `use this key …`, `my key is …`
  {
    name: 'Secret in prose',
    needs: ['key ', 'key: '],
    pattern: /(?:[Mm]y|[Tt]his|[Tt]he|[Oo]ur|new) (?:[A-Z]\w{1,20} )?key(?: is:?|:)? ["'`]?([\w+/=-]{24,})/g,
    accepts: (value) => isGibberish(value) && !value.startsWith('/'),
  },
  // A secret that a command reads from a here-document.
  {
    name: 'Command-line secret',
    needs: ['<<'],
    pattern:
      /(?:(?:password|passphrase|token)-stdin|--with-token|chpasswd|sudo -S)[^\n<]{0,100}<<-? ?["']?\w+["']?\n(?:\w+:)?(\S+)/g,
    accepts: isLiteral,
  },
  // `send "…\r"` after `expect "password:"`
  {
    name: 'Password in a script',
    pattern: /assword:?\*? ?["'][\s{;)]{1,20}(?:\w+\.)?send(?:line)?[ (](?:-- )?["']([^\s"'\\]+)/g,
    accepts: isLiteral,
  },
  { name: 'Telegram token', needs: ['AA'], pattern: /:(AA[\w-]{33})(?<=\d{8}:.{35})(?![\w-])/g },
  { name: 'Terraform token', needs: ['v1.'], pattern: /\.atlasv1\.([\w=-]{40,})/g },
  { name: 'Azure client secret', needs: ['Q~'], pattern: /(?<![\w~.-])([\w~.-]{3}\dQ~[\w~.-]{31,})/g },
  // The private members of a JSON Web Key.
  { name: 'Private key', needs: ['kty'], pattern: /\b(?:d|p|q|dp|dq|qi|k)["']?: ?["']([\w-]{22,})/g },
];

export function findCredentials(text: string, found: Finding[]): void {
  for (const { name, needs, pattern, accepts } of RULES) {
    // Nearly every text has no match, and this is far cheaper than setting out to visit them.
    if ((needs && !needs.some((part) => text.includes(part))) || text.search(pattern) < 0) continue;
    eachMatch(text, pattern, ({ 0: whole, 1: value = '', index }) => {
      const start = index + whole.length - value.length;
      if (isPlaceholder(value) || text.endsWith('[masked:', start) || (accepts && !accepts(value))) return;
      found.push(secretAt(start, value.length, name));
    });
  }
}
