import { isCommonWord } from '../common-words.ts';
import { startsWord } from '../finding.ts';

/** A login where it stands, with the text near it on its line. */
export interface Mention {
  login: string;
  before: string;
  after: string;
}

const NEAR = 64;

export function mentionAt(text: string, index: number, login: string): Mention {
  const before = text.slice(Math.max(0, index - NEAR), index);
  const end = index + login.length;
  return { login, before: before.slice(before.lastIndexOf('\n') + 1), after: text.slice(end, end + NEAR) };
}

/** What stands before a word, and what after it. */
type Setting = [before: RegExp, after: RegExp];

const WORD_START = /(?:^|[^\w/\\@~-])$/;
const WORD_END = /^(?![\w-])/;

const isIn = (settings: Setting[], { before, after }: Mention): boolean =>
  settings.some(([start, end]) => end.test(after) && start.test(before));

/** Where the system prints a login, so that a name as plain as `dev` is one. */
const SYSTEM_SETTINGS: Setting[] = [
  // USER=dev, uid=1000(dev)
  [/(?:\b(?:USER|LOGNAME|USERNAME)=|[ug]id=\d+\()$/, WORD_END],
  // The owner and group in `ls -l`
  [/[r-][w-][xtT-][@+.]? +\d+ +(?:\S+ +)?$/, /^ /],
  // A shell's prompt
  [/(?:^|[\s[])$/, /^@[\w.-]+(?::[~/]| \S+ ?[%$\]])/],
];

/** Where a name stands for a person. Code has `admin` and `postgres` in these places too. */
const PERSON_SETTINGS: Setting[] = [
  // author: river, "login": "river", git config user.name river
  [/\b(?:author|committer|owner|login|user[._]?name|[a-z]+-by)\\?["']?(?:[:=]\s*|\s+)\\?["']?$/i, WORD_END],
  // ssh river@host
  [/(?:^|[\s/"'])$/, /^@[A-Za-z0-9]/],
  // ~river, github.com/river
  [/(?:~|\.(?:com|org)[:/])$/, WORD_END],
  // The first column of `ps`
  [/^$/, /^ +\d+ +\d/],
];

/** Where a name is part of the code, or a noun. */
const WORD_SETTINGS: Setting[] = [
  // from celery import, import celery, require('celery'), pip install celery
  [/\bfrom $/, /^[\w.]* import\b/],
  [/(?:^|[\t+→-]) *import $/, /^(?:[.;,\r\n]| as | from |$)/],
  [/(?:\bfrom |\b(?:require|import)[( ])["']$/, /^["'/]/],
  [/\b(?:pip3?|npm|pnpm|yarn|gem|cargo|brew|apt|apt-get|uv|poetry) (?:install|add|i) (?:-\S+ )*$/, /^(?![\w/-])/],
  // class Hunter {
  [/\b(?:class|struct|interface|enum|trait) $/, /^(?: ?[({:<]| extends | implements )/],
  // hunter(…), hunter.run(…), hunter::Tool, hunter[0], hunter = …
  [WORD_START, /^(?:\((?!\d+\))|\.\w+\(|::[A-Za-z{]|\[\w{1,3}\]| :?= (?![A-Z][a-z]+ [A-Z]))/],
  // A command with a flag: sam deploy --guided
  [/(?:^|\$ |&& )$/, /^ (?:[a-z]+ )?--?[a-z]/],
];

const ARTICLE = /\b(?:[Aa]n?|[Tt]he|[Ee]ach|[Ee]very) $/;
/** "The river" is a noun, but "the river account" is somebody's. */
const AFTER_NOUN =
  /^(?:[.,;:!?](?!\w)|$| (?:is|was|has|had|will|can|and|or|of|in|on|at|to|for|with|that|which|from|by)\b)/;

const isPlainName = (login: string): boolean => login.length < 3 || isCommonWord(login);

/** Whether this mention shows that the session has the login as a word of its own code or prose. */
export function showsWord(mention: Mention): boolean {
  const { login, before, after } = mention;
  if (/\W/.test(login)) return false;
  return isIn(WORD_SETTINGS, mention) || (/^[a-z]+$/.test(login) && ARTICLE.test(before) && AFTER_NOUN.test(after));
}

/** A name of this length is in no other word by chance. */
const LONG = 9;
/** A name of this length is often an abbreviation: `ANN`, `sam_model`. */
const SHORT = 4;

function standsAlone({ login, before, after }: Mention): boolean {
  if (login.length >= LONG) return true;
  if (!startsWord(before, before.length) || /^[A-Za-z]/.test(after)) return false;
  if (login.length > SHORT) return true;
  return login !== login.toUpperCase() && !before.endsWith('_') && !after.startsWith('_');
}

/** Whether a mention of the author's login means the author. `isWord` is what `showsWord` found in the session. */
export function meansAuthor(mention: Mention, isWord: boolean): boolean {
  if (isPlainName(mention.login)) return isIn(SYSTEM_SETTINGS, mention);
  if (!isWord && standsAlone(mention)) return true;
  return isIn(SYSTEM_SETTINGS, mention) || isIn(PERSON_SETTINGS, mention);
}
