import { eachMatch, matchAt } from '../finding.ts';

const HOST = String.raw`(?<![\w.-])(?:[\w-]{1,63}\.){1,5}[a-z]{2,24}(?::\d{1,5})?[:/]`;
/** Not in the middle of a word or a path. An escaped line break ends in a letter. */
const START = String.raw`(?:(?<![\w./\\-])|(?<=\\[nrt]))`;
/** `owner/name`, after a host or alone. */
const REPOSITORY = new RegExp(String.raw`(?:(${HOST})|${START})(?:repos/)?([\w.-]{1,100})/([\w.-]{1,100})`, 'g');
const REST_OF_LINK = /[\w./#%:+?&=@~-]*/y;

/** How git, `go.mod` and `gh` name the repository that they are run in. */
const BEFORE_OWN =
  /(?:\b(?:origin|upstream)(?:\s+|\\t)|(?:^|\n|\\n)(?:To|From) |(?:^|[\n\t+→]|\\n)module |nameWithOwner\\?": ?\\?")(?:[a-z+]+:\/\/)?(?:[\w.-]+@)?$/;
/** `gh pr create` prints the address of the pull request, and nothing else. */
const NEW_PULL_REQUEST = /^https:\/\/\S+\/pull\/\d+\s*$/;
/** Without a host, `owner/name` could be a path or a branch. */
const BEFORE_BARE = /(?:--repo[ =]|-R |\bgh repo \w+ |\bgh api |\brepo(?:sitory)?\\?"?:? ?(?:is )?\\?["`]?)$/;

/** A folder and its repository often differ in case and punctuation: `ShopApi`, `shop-api`. */
const lettersOf = (name: string): string => name.toLowerCase().replace(/[\W_]/g, '');

const withoutSuffix = (name: string): string => name.replace(/(?:\.git)?\.*$/, '');

const keyOf = (owner: string, name: string): string => `${owner}/${withoutSuffix(name)}`.toLowerCase();

/** The repositories that the sessions work in. No record names them, so they are learnt from the text. */
export class OwnRepositories {
  private readonly folders = new Set<string>();
  private readonly keys = new Set<string>();

  /** Any folder of the path can be the repository's, since the work may be in a subfolder or a worktree. */
  addProject(project: string): void {
    for (const folder of project.split(/[\\/]/)) if (lettersOf(folder)) this.folders.add(lettersOf(folder));
  }

  /** Learns from the line that holds `at`, and gives its end. */
  collect(text: string, at: number): number {
    const start = text.lastIndexOf('\n', at) + 1;
    const end = text.indexOf('\n', at) + 1 || text.length;
    eachMatch(
      text.slice(start, end),
      REPOSITORY,
      ({ 0: whole, 1: host, 2: owner = '', 3: name = '', index: column }) => {
        const index = start + column;
        const before = text.slice(Math.max(0, index - 64), index);
        const isStated = BEFORE_OWN.test(before) && (host || before.endsWith('"'));
        const isRepository = host || BEFORE_BARE.test(before) || matchAt(text, index + whole.length, /#\d/y);
        const isNamedAsFolder = isRepository && this.folders.has(lettersOf(withoutSuffix(name)));
        if (isStated || isNamedAsFolder || (host && index === 'https://'.length && NEW_PULL_REQUEST.test(text)))
          this.keys.add(keyOf(owner, name));
      },
    );
    return end;
  }

  /** Where each link into one of them starts and ends, in order. */
  linksIn(text: string): { start: number; end: number }[] {
    const links: { start: number; end: number }[] = [];
    if (!this.keys.size) return links;
    eachMatch(text, REPOSITORY, ({ 0: whole, 1: host, 2: owner = '', 3: name = '', index }) => {
      if (!this.keys.has(keyOf(owner, name))) return;
      let end = index + whole.length;
      if (host) end += matchAt(text, end, REST_OF_LINK)?.[0].length ?? 0;
      links.push({ start: index, end });
      return end;
    });
    return links;
  }
}
