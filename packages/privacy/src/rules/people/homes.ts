import { isCommonWord } from '../common-words.ts';
import { eachMatch, matchAt, startsWord } from '../finding.ts';

const SLASH = String.raw`(?:\\{1,4}|/)`;
/** What can stand before `Users` or `home`: a drive, in any of its spellings. */
const ROOT = `(?:/?[A-Za-z](?::|%3[Aa])|/mnt/[a-z]|/[a-z](?=/Users)|/var|/usr|/export)?${SLASH}`;
const LETTER = String.raw`\w\u00c0-\u1fff\u3040-\ud7ff`;
const NAME = `[${LETTER}](?:[${LETTER}.@-]{0,62}[${LETTER}])?`;
/** On Windows a login can be several words. */
const HOME = new RegExp(String.raw`(Users|home)${SLASH}(${NAME}(?: [A-Z][\w-]+){1,2}(?=\\)|${NAME})`, 'g');
const ROOT_BEFORE = new RegExp(String.raw`(?:^|[^\w./\\~-]|\\[nrt]|\[[\d;]*m|://|\n-)${ROOT}$`);
const PROJECT_HOME = new RegExp(String.raw`^(?:\\\\wsl[^\\]*\\[^\\]+)?${ROOT}(?:[Uu]sers|home)${SLASH}([^\\/]+)`);
/** Homes on shared machines: `/nfs/home/NAME`, `/data/users/NAME`, `/home/DOMAIN/NAME`. */
const SITE_HOME = /^(?:(?:\/[\w.-]+){1,2}\/(?:homes?|users)|\/(?:homes|u|home\/(?!USER\/)[A-Z][A-Z.]+))\/([^/]+)/;
/** The client's own folder, or the variable, gives away a home that follows no convention. */
const STATED_HOME =
  /\/\.claude\/(?<=(?:^|[\s"'=])((?:\/[\w.-]{1,64}){1,5})\/\.claude\/)(?:projects|plans)\/|HOME=(?<!\wHOME=)((?:\/[\w.-]{1,64}){2,5})/;
/** What only a person's home folder has below it. */
const IN_HOME = /^[\\/]+(?:\.\w|Library|Documents|Desktop|Downloads|AppData|OneDrive)/;
const FILE_BELOW = /^(?:[\\/]+[\w.@-]+){1,12}\.[a-z]\w{0,4}\b/;
const SHARED_FOLDERS = /^(?:Shared|Public|Default|All|linuxbrew|\d+|.*\.(?:[jt]sx?|html?|css|vue|php|md|json))$/;

/** The home that holds a project: by its login where it is below `/home` or `Users`, and else by its path. */
export function homeOfProject(project: string): { login?: string; path?: string } {
  const [siteHome, siteLogin = ''] = SITE_HOME.exec(project) ?? [];
  if (siteHome && siteLogin.length >= 3 && !isCommonWord(siteLogin)) return { path: siteHome };
  const login = PROJECT_HOME.exec(project)?.[1];
  if (login && !SHARED_FOLDERS.test(login)) return { login };
  return /^\/root(?:\/|$)/.test(project) ? { path: '/root' } : {};
}

/** The path of a home that is not below `/home` or `Users`, where the text says that it is the author's. */
export function statedHome(text: string): string | null {
  const path = STATED_HOME.exec(text)?.slice(1).find(Boolean);
  return path && !PROJECT_HOME.test(path) ? path : null;
}

export interface HomeInText {
  login: string;
  /** A person works there, which cannot be said of a service's folder in a container. */
  isPersonal: boolean;
}

/** The homes below `/home` and `Users` that a text names. `otherHomes` are paths such as `/home/DOMAIN/NAME`. */
export function homesIn(text: string, otherHomes: Set<string>): HomeInText[] {
  const homes: HomeInText[] = [];
  eachMatch(text, HOME, ({ 0: whole, 1: parent, 2: login = '', index }) => {
    const before = text.slice(Math.max(0, index - 32), index);
    if (SHARED_FOLDERS.test(login) || !ROOT_BEFORE.test(before)) return;
    const below = text.slice(index + whole.length, index + whole.length + 200);
    if (otherHomes.size && otherHomes.has(`/${whole}${/^\/[^/\s]+/.exec(below)?.[0]}`)) return;
    // `/home/orders` and `/Users/Create` are as likely routes as folders. What lies below settles that.
    const isMarked = IN_HOME.test(below) || /HOME=\/$|:[\\/]+$/.test(before);
    const hasFile = FILE_BELOW.test(below);
    const isLikely =
      parent === 'Users'
        ? /^[a-z]/.test(login) || /^\/\w/.test(below)
        : /^\/[A-Za-z]/.test(below) && !isCommonWord(login);
    if (isMarked || hasFile || isLikely) homes.push({ login, isPersonal: isMarked || (hasFile && parent === 'Users') });
  });
  return homes;
}

/** The same in every spelling: folder names made from paths turn punctuation into dashes, and URLs encode it. */
export const loginKey = (login: string): string => login.replace(/%20|\\ |[^\p{L}\p{N}]/gu, '-').toLowerCase();

const BEFORE_LOGIN = /(?:users|home)(?:[\\/]+|%2F|%5C|-)/gi;
/** A run of letters and digits, or one sign that a login can hold. */
const LOGIN_PART = /[A-Za-z0-9]+|%20|\\ |[^\0-\x1f"/:<>\\|]/uy;
const DRIVE_AT_END = /(?:[a-z](?::|%3A)|\/mnt\/[a-z])(?:[\\/]+|%2F|%5C)$/i;
const ROOT_AT_END = new RegExp(`${ROOT}(?:Users|home)${SLASH}$`, 'i');

export interface LoginInPath {
  /** Where `Users` or `home` starts. */
  parentStart: number;
  start: number;
  end: number;
  key: string;
}

/** Logins to find in paths. Each place is looked up, so that the time does not grow with their number. */
export class KnownLogins {
  private readonly keys = new Set<string>();
  /** Every start of a key, to know when reading on is of no use. */
  private readonly starts = new Set<string>();

  constructor(logins: string[]) {
    for (const key of logins.map(loginKey)) {
      this.keys.add(key);
      for (let length = 1; length <= key.length; length++) this.starts.add(key.slice(0, length));
    }
  }

  /** Where one follows `Users` or `home`, in a path that is plain, encoded or flattened with dashes. */
  inPaths(text: string): LoginInPath[] {
    const found: LoginInPath[] = [];
    eachMatch(text, BEFORE_LOGIN, ({ 0: parent, index }) => {
      const start = index + parent.length;
      const login = this.longestAt(text, start);
      if (!login) return;
      // Only a path on a drive counts in any case, since `/users/admin` is a route.
      if (/^(?:Users|home)/.test(parent) || DRIVE_AT_END.test(text.slice(Math.max(0, index - 12), index)))
        found.push({ parentStart: index, start, ...login });
      return login.end;
    });
    return found;
  }

  private longestAt(text: string, start: number): { end: number; key: string } | null {
    // In a flattened path, a dash ends the login.
    const goesOn = text[start - 1] === '-' ? /[A-Za-z0-9]/ : /[\w-]/;
    let longest = null;
    let key = '';
    let end = start;
    while (!key || this.starts.has(key)) {
      const part = matchAt(text, end, LOGIN_PART)?.[0];
      if (!part) break;
      key += loginKey(part);
      end += part.length;
      if (this.keys.has(key) && !goesOn.test(text[end] ?? '')) longest = { end, key };
    }
    return longest;
  }
}

/** Where the absolute path of this home starts, or null if the login is in some other path. */
export function startOfHome(text: string, { parentStart, start, end }: LoginInPath): number | null {
  if (!/[\\/]/.test(text[start - 1] ?? '') || /^\.\w/.test(text.slice(end, end + 2))) return null;
  const from = Math.max(0, parentStart - 12);
  const root = ROOT_AT_END.exec(text.slice(from, start));
  if (!root) return null;
  // In a list such as `/usr/bin:/home/sam`, what looks like a drive is the end of a word.
  const index = from + root.index;
  if (startsPath(text, index)) return index;
  return root[0][1] === ':' ? index + 2 : null;
}

export const startsPath = (text: string, index: number): boolean =>
  startsWord(text, index) && !/[.\\~]/.test(text[index - 1] ?? '');
