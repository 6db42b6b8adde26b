import { baseName, escapeRegExp } from '@vibe-replay/model';
import { isCommonWord } from './common-words.ts';
import { eachMatch, MASKS, startsWord } from './finding.ts';

const SLASH = String.raw`(?:\\{1,4}|/)`;
/** What can stand before `Users` or `home`: a drive, in any of its spellings. */
const ROOT = `(?:/?[A-Za-z](?::|%3[Aa])|/mnt/[a-z]|/[a-z](?=/Users)|/var|/usr|/export)?${SLASH}`;
const NAME = String.raw`[\w\u00c0-\u1fff\u3040-\ud7ff](?:[\w.@\u00c0-\u1fff\u3040-\ud7ff-]{0,62}[\w\u00c0-\u1fff\u3040-\ud7ff])?`;
const HOME = new RegExp(String.raw`(Users|home)${SLASH}(${NAME}(?: [A-Z][\w-]+){1,2}(?=\\)|${NAME})`, 'g');
const ROOT_BEFORE = new RegExp(String.raw`(?:^|[^\w./\\~-]|\\[nrt]|\[[\d;]*m|://|\n-)${ROOT}$`);
const PROJECT_HOME = new RegExp(String.raw`^(?:\\\\wsl[^\\]*\\[^\\]+)?${ROOT}(?:[Uu]sers|home)${SLASH}([^\\/]+)`);
/** Homes on shared machines: `/nfs/home/NAME`, `/data/users/NAME`, `/home/DOMAIN/NAME`. */
const SITE_HOME = /^(?:(?:\/[\w.-]+){1,2}\/(?:homes?|users)|\/(?:homes|u|home\/(?!USER\/)[A-Z][A-Z.]+))\/([^/]+)/;
/** The client's own folder, or the variable, gives away a home that follows no convention. */
const STATED_HOME =
  /\/\.claude\/(?<=(?:^|[\s"'=])((?:\/[\w.-]{1,64}){1,5})\/\.claude\/)(?:projects|plans)\/|HOME=(?<!\wHOME=)((?:\/[\w.-]{1,64}){2,5})/;
/** What only a home folder has below it. */
const IN_HOME = /^[\\/]+(?:\.\w|Library|Documents|Desktop|Downloads|AppData|OneDrive)/;
const FILE_BELOW = /^(?:[\\/]+[\w.@-]+){1,12}\.[a-z]\w{0,4}\b/;
const SHARED_FOLDERS = /^(?:Shared|Public|Default|All|linuxbrew|\d+|.*\.(?:[jt]sx?|html?|css|vue|php|md|json))$/;

const isDistinctive = (login: string): boolean => login.length >= 3 && !isCommonWord(login);

/** Folder names made from paths turn punctuation into dashes, and URLs encode it. */
const loosely = (login: string): string =>
  login.replace(/[^A-Za-z0-9]/g, (char) => `(?:${escapeRegExp(char)}|-${char === ' ' ? '|%20|\\\\ ' : ''})`);

/** Where a name as plain as `dev` is still plainly a login: in a path, a listing, a prompt or a variable. */
const asLogin = (name: string): string =>
  [
    String.raw`${name}(?<=(?:(?:Users|home)(?:[\\/]+|%2F|%5C)|\b(?:USER|LOGNAME|USERNAME)=|[ug]id=\d+\()${name})(?![\w-])`,
    `${name}(?<=(?:Users|home)-${name})(?![A-Za-z0-9])`,
    String.raw`${name}(?<=[r-][w-][xtT-][@+.]? +\d+ +(?:\S+ +)?${name})(?= )`,
    String.raw`${name}(?<=(?:^|\s)${name})(?=@[\w.-]+(?::~| \S+ [%$]))`,
  ].join('|');

/** The home folders and login names in a session, as the session itself shows them. */
export class Identity {
  readonly maskedHomes = new Set<string>();
  readonly maskedLogins = new Set<string>();
  private readonly seen = new Map<string, { count: number; certain: boolean }>();
  private readonly authors = new Set<string>();
  private readonly unusualHomes = new Set<string>();

  addProject(project: string): void {
    const login = PROJECT_HOME.exec(project)?.[1];
    const [siteHome, siteLogin = ''] = SITE_HOME.exec(project) ?? [];
    if (siteHome && isDistinctive(siteLogin)) this.unusualHomes.add(siteHome);
    else if (login && !SHARED_FOLDERS.test(login)) this.authors.add(login);
    else if (/^\/root(?:\/|$)/.test(project)) this.unusualHomes.add('/root');
  }

  collect(text: string): void {
    if (!this.authors.size && !this.unusualHomes.size) {
      const home = STATED_HOME.exec(text)?.slice(1).find(Boolean);
      if (home && !PROJECT_HOME.test(home)) this.unusualHomes.add(home);
    }
    eachMatch(text, HOME, ({ 0: whole, 1: parent, 2: login = '', index }) => {
      if (this.authors.has(login) || SHARED_FOLDERS.test(login)) return;
      const before = text.slice(Math.max(0, index - 32), index);
      if (
        !ROOT_BEFORE.test(before) ||
        this.unusualHomes.has(`/${whole}${/^\/[^/\s]+/.exec(text.slice(index + whole.length))?.[0]}`)
      )
        return;
      // `/home/orders` and `/Users/Create` are as likely routes as folders. What lies below settles that.
      const below = text.slice(index + whole.length, index + whole.length + 200);
      const certain = IN_HOME.test(below) || FILE_BELOW.test(below) || /HOME=\/$|:[\\/]+$/.test(before);
      const likely =
        parent === 'Users'
          ? /^[a-z]/.test(login) || /^\/\w/.test(below)
          : /^\/[A-Za-z]/.test(below) && !isCommonWord(login);
      if (!certain && !likely) return;
      const known = this.seen.get(login);
      this.seen.set(login, { count: (known?.count ?? 0) + 1, certain: certain || !!known?.certain });
    });
  }

  /** Call after collecting. The author's home becomes `~`, and every login name a mask. */
  masker(exceptions: Set<string>): (text: string) => string {
    const byCount = [...this.seen].sort((a, b) => b[1].count - a[1].count).slice(0, 200);
    const unusual = [...this.unusualHomes];
    const authors =
      this.authors.size || unusual.length ? [...this.authors] : byCount.slice(0, 1).map(([login]) => login);
    const certain = [
      ...this.authors,
      ...unusual.map(baseName),
      ...byCount.flatMap(([login, it]) => (it.certain ? [login] : [])),
    ];
    const logins = [...new Set([...certain, ...byCount.map(([login]) => login)])].sort((a, b) => b.length - a.length);
    if (!logins.length) return (text) => text;

    const mentioned = new RegExp(logins.map(loosely).join('|'), 'i');
    const homes = [
      ...authors.map((login) => `${ROOT}(?:Users|home)${SLASH}${loosely(login)}`),
      ...unusual.map(escapeRegExp),
    ];
    const home = new RegExp(String.raw`(?:${homes.join('|')})(?![\w-]|\.\w)`, 'gi');
    const everywhere = logins.filter((login) => certain.includes(login) && isDistinctive(login));
    const anywhere = new RegExp(everywhere.map(loosely).join('|') || '$^', 'gi');
    const inPlace = new RegExp(logins.map((login) => asLogin(loosely(login))).join('|'), 'g');

    const maskLogin = (login: string): string => {
      if (exceptions.has(login.toLowerCase())) return login;
      this.maskedLogins.add(login.toLowerCase().replace(/[^a-z0-9]/g, ''));
      return MASKS.login;
    };
    const maskHome = (path: string, index: number, text: string): string => {
      if (!startsWord(text, index) || /[.\\~]/.test(text[index - 1] ?? '')) return path;
      this.maskedHomes.add(baseName(path).toLowerCase());
      return '~';
    };
    // A short name can be part of an ordinary word.
    const maskWord = (login: string, index: number, text: string): string =>
      login.length >= 9 ||
      (login &&
        startsWord(text, index) &&
        !(/[a-z]/.test(login) ? /[a-z]/ : /[A-Za-z]/).test(text[index + login.length] ?? ''))
        ? maskLogin(login)
        : login;

    return (text) => {
      if (!mentioned.test(text)) return text;
      const homeless = text.replace(home, maskHome).replace(inPlace, maskLogin);
      return everywhere.length ? homeless.replace(anywhere, maskWord) : homeless;
    };
  }
}
