import { baseName, escapeRegExp } from '@vibe-replay/model';
import { eachMatch, MASKS } from '../finding.ts';
import { homeOfProject, homesIn, KnownLogins, loginKey, startOfHome, startsPath, statedHome } from './homes.ts';
import { meansAuthor, mentionAt, showsWord } from './login-words.ts';
import { OwnRepositories } from './own-repository.ts';

type Rewrite = (text: string) => string;

/** Finds any of these logins in any case, and in the spellings that `loginKey` knows. */
function patternOf(logins: string[]): RegExp {
  const spellings = (char: string): string => `(?:${escapeRegExp(char)}|-${char === ' ' ? '|%20|\\\\ ' : ''})`;
  const longestFirst = logins.toSorted((a, b) => b.length - a.length);
  return new RegExp(longestFirst.map((login) => login.replace(/[^\p{L}\p{N}]/gu, spellings)).join('|'), 'gi');
}

/**
 * The home folders and login names in a session, as the session itself shows them.
 * Every login is masked in the path of its home. Only the author's is masked elsewhere.
 */
export class Identity {
  readonly maskedHomes = new Set<string>();
  readonly maskedLogins = new Set<string>();
  /** The logins of the projects that are below `/home` or `Users`. */
  private readonly authors = new Set<string>();
  /** The paths of authors' homes that are somewhere else. */
  private readonly otherHomes = new Set<string>();
  private readonly seen = new Map<string, { count: number; isPersonal: boolean }>();
  private readonly repositories = new OwnRepositories();
  /** Kept to be read again once the author is known. */
  private readonly texts: string[] = [];

  addProject(project: string): void {
    const { login, path } = homeOfProject(project);
    if (login) this.authors.add(login);
    if (path) this.otherHomes.add(path);
    this.repositories.addProject(project);
  }

  collect(text: string): void {
    this.texts.push(text);
    const stated = this.knowsAuthor() ? null : statedHome(text);
    if (stated) this.otherHomes.add(stated);
    for (const { login, isPersonal } of homesIn(text, this.otherHomes)) {
      const known = this.seen.get(login) ?? { count: 0, isPersonal };
      this.seen.set(login, { count: known.count + 1, isPersonal: isPersonal || known.isPersonal });
    }
  }

  /** Call after collecting. The author's home becomes `~`, and a login name a mask. */
  masker(exceptions: Set<string>): Rewrite {
    const guessed = this.guessAuthor();
    const owners = guessed ? [guessed] : [...this.authors];
    const authors = [...owners, ...[...this.otherHomes].map(baseName)];
    const people = authors.filter((login) => login !== guessed || this.seen.get(login)?.isPersonal);
    const mask: Rewrite = (login) => {
      if (exceptions.has(login.toLowerCase())) return login;
      this.maskedLogins.add(loginKey(login));
      return MASKS.login;
    };
    const steps: Rewrite[] = [];
    if (this.otherHomes.size) steps.push(this.otherHomeMasker());
    if (authors.length || this.seen.size) steps.push(this.pathMasker([...authors, ...this.seen.keys()], owners, mask));
    if (people.length) steps.push(this.mentionMasker(people, mask));
    return (text) => steps.reduce((masked, step) => step(masked), text);
  }

  private knowsAuthor(): boolean {
    return this.authors.size > 0 || this.otherHomes.size > 0;
  }

  /** Where no project is in a home, the author's home is the one that is named most, if one is. */
  private guessAuthor(): string | null {
    if (this.knowsAuthor()) return null;
    const [first, second] = [...this.seen].sort((a, b) => b[1].count - a[1].count);
    return first && first[1].count !== second?.[1].count ? first[0] : null;
  }

  private otherHomeMasker(): Rewrite {
    const homes = new RegExp(String.raw`(?:${[...this.otherHomes].map(escapeRegExp).join('|')})(?![\w-]|\.\w)`, 'gi');
    return (text) =>
      text.replace(homes, (path, index: number) => {
        if (!startsPath(text, index)) return path;
        this.maskedHomes.add(loginKey(baseName(path)));
        return '~';
      });
  }

  /** The homes of `owners` become `~`. In any other path, the login is masked. */
  private pathMasker(logins: string[], owners: string[], mask: Rewrite): Rewrite {
    const known = new KnownLogins(logins);
    const ownerKeys = new Set(owners.map(loginKey));
    return (text) => {
      let result = '';
      let position = 0;
      for (const place of known.inPaths(text)) {
        const home = ownerKeys.has(place.key) ? startOfHome(text, place) : null;
        if (home === null) {
          result += text.slice(position, place.start) + mask(text.slice(place.start, place.end));
        } else {
          result += `${text.slice(position, home)}~`;
          this.maskedHomes.add(place.key);
        }
        position = place.end;
      }
      return result + text.slice(position);
    };
  }

  /** Masks authors' logins outside paths, except as words of the code and in links into their own repository. */
  private mentionMasker(logins: string[], mask: Rewrite): Rewrite {
    const pattern = patternOf(logins);
    const words = new Set<string>();
    for (const text of this.texts) {
      let lineEnd = 0;
      eachMatch(text, pattern, ({ 0: login, index }) => {
        if (index >= lineEnd) lineEnd = this.repositories.collect(text, index);
        if (showsWord(mentionAt(text, index, login))) words.add(loginKey(login));
      });
    }
    return (text) => {
      if (text.search(pattern) < 0) return text;
      const links = this.repositories.linksIn(text);
      let next = 0;
      return text.replace(pattern, (login, index: number) => {
        while ((links[next]?.end ?? Number.POSITIVE_INFINITY) <= index) next++;
        const isInLink = (links[next]?.start ?? Number.POSITIVE_INFINITY) <= index;
        return !isInLink && meansAuthor(mentionAt(text, index, login), words.has(loginKey(login)))
          ? mask(login)
          : login;
      });
    };
  }
}
