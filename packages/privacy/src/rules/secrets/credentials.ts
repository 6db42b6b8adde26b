import { eachMatch, isGibberish, isJumble, isPlaceholder, looksRandom, secretAt } from '../finding.ts';
import { eachMatchAt, type Rule } from './scan/cues.ts';
import { isNoSecret, isNoWord, isVariableName, isWords } from './values.ts';

interface Kind {
  name: string;
  cues: string[];
  /** Ends with the secret, as its only group. A sticky one opens with a cue. A global one searches a text that has a cue. */
  pattern: RegExp;
  accepts?(value: string): boolean;
}

const isLiteral = (value: string): boolean =>
  !isNoSecret(value) && !isVariableName(value) && !/^pass(?:word)?$/i.test(value);
const isMarked = (value: string): boolean => isLiteral(value) && isNoWord(value) && /[\d!@#$%^&*]/.test(value);

/** Secrets that are known by what stands before them. */
const KINDS: Kind[] = [
  {
    name: 'Password in a URL',
    cues: ['://'],
    pattern: /:\/\/[^\s:/"'<>]*:([^\s/"'<>]+)(?=@[\w[$])/y,
    accepts: (value) => !/^\d+[?#]/.test(value) && !/^pass(?:word)?$/i.test(value) && !isVariableName(value),
  },
  // `app:…@tcp(db:3306)/shop`
  { name: 'Password in a DSN', cues: ['@tcp(', '@unix('], pattern: /:([^\s:"'`]{3,})(?=@(?:tcp|unix)\()/g },
  // `sqlplus scott/…@db`
  {
    name: 'Password in a DSN',
    cues: ['sqlplus ', 'expdp ', 'impdp ', 'rman target ', 'oracle:thin:'],
    pattern: /(?:(?:sqlplus|expdp|impdp|rman target) (?:-\w+ )?|oracle:thin:)\w+\/([^\s@]+)(?=@)/y,
  },
  { name: 'Token in a URL', cues: ['://'], pattern: /:\/\/([\w-]{20,})(?=:?@)/y, accepts: looksRandom },
  {
    name: 'Signed URL',
    cues: [
      'x-amz-',
      'x-goog-',
      'signature=',
      'sig=',
      'key=',
      'hmac=',
      'jwt=',
      'appid=',
      'code=',
      'sessionid=',
      'session_id=',
      'jsessionid=',
    ],
    pattern:
      /(?<=[?&;])(?:X-(?:Amz|Goog)-(?:Signature|Credential|Security-Token)|x-(?:amz|goog)-signature|[Ss]ignature|sig|key|hmac|jwt|appid|code|session_?id|jsessionid)=([\w%+/=.~-]{16,})/y,
    accepts: (value) => isGibberish(value) || isJumble(value) || (/^\w{24}/.test(value) && !isWords(value)),
  },
  {
    name: 'Authorization header',
    cues: ['authorization'],
    pattern:
      /authorization\\?["']?\]?(?: ?(?:=>|[:=,]) ?| (?=["'])|["']?,\s{1,40}["']?value["']?: ?|","value":)\[?\\?["'`]?(?:(?:bearer|basic|token|bot|api-?key|key|ssws|splunk|oauth|negotiate|ntlm|dpop) +|(?=[\w.-]{20}))((?:\d+\|)?[\w.~+/=-]{6,}(?::[\w-]{8,})?)/iy,
    accepts: (value) => !isWords(value) || (/^[a-z]{10,}$/.test(value) && !/token|key|cred|auth/i.test(value)),
  },
  {
    name: 'Bearer token',
    cues: ['bearer '],
    pattern: /[Bb]earer +([\w.~+/=-]{11,}[\w=])/y,
    accepts: (value) => !isWords(value) || /[a-z]{24}/.test(value),
  },
  // `CREATE USER app IDENTIFIED WITH caching_sha2_password BY '…'`, `ALTER ROLE app PASSWORD '…'`
  {
    name: 'Password in SQL',
    cues: ['identified '],
    pattern: /(?:IDENTIFIED|identified) (?:(?:WITH|with) \w+ )?(?:BY|by) \\?["']([^\s"'\\]+)/y,
    accepts: isLiteral,
  },
  { name: 'Password in SQL', cues: ['identified by '], pattern: /IDENTIFIED BY ([\w#$]+)/y, accepts: isMarked },
  {
    name: 'Password in SQL',
    cues: ['password '],
    pattern:
      /(?:(?<!_)PASSWORD(?: FOR \S{1,100} =)?|(?<=(?:[Ww]ith|WITH|login|encrypted) )password) (?:= )?[NE]?\\?'([^\s'\\]+)(?=\\?')/y,
    accepts: isLiteral,
  },
  {
    name: 'Password in .netrc',
    cues: ['machine ', 'default'],
    pattern:
      /(?:machine \S{1,100}|default)\s{1,20}(?:\d+[→\t]\s*)?login \S{1,100}\s{1,20}(?:\d+[→\t]\s*)?password ([^\s"'`]{4,})/y,
    accepts: isLiteral,
  },
  // `host:5432:shop:app:…`
  {
    name: 'Password in .pgpass',
    cues: [':5', ':6', ':*:'],
    pattern: /:(?:[56]\d{3,4}|\*):[a-zA-Z_*][\w-]*:[a-zA-Z_][\w.@-]*:([^\s"']{4,})(?![^\n"'])/y,
    accepts: isLiteral,
  },
  // `/etc/shadow`, `.htpasswd`, a users table.
  {
    name: 'Password hash',
    cues: ['$2a$', '$2b$', '$2y$', '$apr1$', '$1$', '$5$', '$6$', '$y$', '$argon2'],
    pattern: /\$(?:2[aby]\$\d\d|apr1|[156y]|argon2(?:id?|d)\$v=\d+\$[\w=,]+)\$([\w./+$=]{22,})/y,
    accepts: isGibberish,
  },
  // `auth=("ann", "…")`, `HTTPBasicAuth("ann", "…")`, `smtp.login(user, "…")`
  {
    name: 'Password in a call',
    cues: ['auth', 'credential', 'login', 'signin', 'sign_in', '.basic', 'simple_bind_s'],
    pattern:
      /(?:[aA]uth(?:enticate|entication|enticationToken)?|Credentials?|[lL]og[iI]n(?:As|_as)?|[sS]ign_?[iI]n\w{0,24}|\.basic|simple_bind_s)(?: ?[=:] ?[([]|\()(?:["'][^\s"']{0,100}["']|[\w.]{1,40}), ?["']([^\s"']{3,})(?=["'](?:\.toCharArray\(\))?(?:[)\]]|, ?[\w"']))/y,
    accepts: (value) =>
      isLiteral(value) && !/^[\w.+-]+@[\w-]+\.[a-z.]+$/.test(value) && (isNoWord(value) || /^[a-z]{6,}$/.test(value)),
  },
  // `getConnection(url, "app", "…")`, `PlainAuth("", "ann", "…", host)`, `new PDO($dsn, "app", "…")`
  {
    name: 'Password in a call',
    cues: ['getConnection(', 'PlainAuth(', 'PDO(', 'mysqli', 'new Sequelize('],
    pattern:
      /(?:getConnection|PlainAuth|PDO|mysqli(?:_connect)?|new Sequelize)\((?:(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w.$]{1,40}), ?){2}["']([^\s"']{3,})(?=["'])/y,
    accepts: isLiteral,
  },
  // `createHmac("sha256", "…")`, `jwt.sign(claims, "…")`, `bcrypt.hash("…", 10)`
  {
    name: 'Secret in a call',
    cues: ['createHmac(', 'jwt.', 'bcrypt.', 'Fernet('],
    pattern:
      /(?:createHmac\(["']\w+["'], ?|jwt\.(?:sign|verify|encode|decode)\((?:[\w.]{1,40}|\{[^{}\n]{0,200}\}), ?|bcrypt\.(?:hash|compare)\w{0,4}\(b?|Fernet\(b?)["']([^\s"']{6,})(?=["'])/y,
    accepts: isLiteral,
  },
  // `log in as admin / …`, `credentials: ann:…`
  {
    name: 'Password in prose',
    cues: ['creds', 'credentials', 'login', 'log in', 'sign in', 'user/pass', 'username/pass'],
    pattern:
      /(?:[Cc]red(?:ential)?s|[Ll]og ?in|[Ss]ign in|[Uu]ser(?:name)?\/pass(?:word)?)(?: (?:for|to) [\w -]{1,30}?)?(?:\**:\**| are:?| is:?| with| as| using) `?[\w.@+-]{2,60}`?(?: \/ |[:/]| and )`?([^\s"'`/]{5,}[^\s"'`.,;)/])(?![^\s"'`.,;)])/y,
    accepts: (value) => isMarked(value) && !/^[\d:-]+$|[([{]|\.\w+:\d|^[a-z]+(?:[-_.][a-z\d]+)+$/.test(value),
  },
  // `use this key …`, `my key is …`
  {
    name: 'Secret in prose',
    cues: ['key ', 'key:'],
    pattern: /(?<=(?:[Mm]y|[Tt]his|[Tt]he|[Oo]ur|new) (?:[A-Z]\w{1,20} )?)key(?: is:?|:)? ["'`]?([\w+/=-]{24,})/y,
    accepts: (value) => isGibberish(value) && !value.startsWith('/'),
  },
  // A secret that a command reads from a here-document.
  {
    name: 'Command-line secret',
    cues: ['password-stdin', 'passphrase-stdin', 'token-stdin', '--with-token', 'chpasswd', 'sudo -S'],
    pattern:
      /(?:(?:password|passphrase|token)-stdin|--with-token|chpasswd|sudo -S)[^\n<]{0,100}<<-? ?["']?\w+["']?\n(?:\w+:)?(\S+)/y,
    accepts: isLiteral,
  },
  // `send "…\r"` after `expect "password:"`
  {
    name: 'Password in a script',
    cues: ['assword'],
    pattern: /assword:?\*? ?["'][\s{;)]{1,20}(?:\w+\.)?send(?:line)?[ (](?:-- )?["']([^\s"'\\]+)/y,
    accepts: isLiteral,
  },
  { name: 'Telegram token', cues: [':AA'], pattern: /:(AA[\w-]{33})(?<=\d{8}:.{35})(?![\w-])/y },
  { name: 'Terraform token', cues: ['.atlasv1.'], pattern: /\.atlasv1\.([\w=-]{40,})/y },
  { name: 'Azure client secret', cues: ['Q~'], pattern: /(?<![\w~.-])([\w~.-]{3}\dQ~[\w~.-]{31,})/g },
  // The private members of a JSON Web Key.
  { name: 'Private key', cues: ['kty'], pattern: /\b(?:d|p|q|dp|dq|qi|k)["']?: ?["']([\w-]{22,})/g },
];

export const CREDENTIALS = KINDS.map(
  ({ name, cues, pattern, accepts }): Rule => ({
    cues,
    find(text, found, places) {
      const add = ({ 0: whole, 1: value = '', index }: RegExpExecArray): void => {
        const start = index + whole.length - value.length;
        if (isPlaceholder(value) || text.endsWith('[masked:', start) || (accepts && !accepts(value))) return;
        found.push(secretAt(start, value.length, name));
      };
      if (pattern.sticky) eachMatchAt(text, places, pattern, add);
      else if (cues.some((cue) => text.includes(cue))) eachMatch(text, pattern, add);
    },
  }),
);
