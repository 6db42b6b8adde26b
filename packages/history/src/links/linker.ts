import type { AiShare, Listing } from '@vibe-replay/discovery';
import { formatDuration, grouped, plural } from '@vibe-replay/model';
import type { Quote, Writes } from '../facts/writes.ts';
import type { Library } from '../library.ts';
import type { Projects } from '../projects/projects.ts';
import { Checkouts } from './checkouts.ts';
import type { Commit } from './commit-log.ts';
import { declaredFor } from './declared.ts';
import { Authorship, type Match } from './lines/authorship.ts';
import { Makers } from './made-commit.ts';
import { type ManualLink, ManualLinks } from './manual.ts';
import type { Repository } from './repository.ts';

/** Strongest first. */
export const EVIDENCE = ['manual', 'declared', 'commit', 'lines', 'guess'] as const;

export interface Link {
  sessionId: string;
  /** Null for a declared session that is not on this machine. */
  listing: Listing | null;
  step: string | null;
  commit: Commit | null;
  evidence: (typeof EVIDENCE)[number];
  confidence: number;
  reason: string;
  /** The commit's files that the session wrote in. */
  files: string[];
  /** The title and the quotations are masked as for a model. */
  title?: string | null;
  prompt?: Quote | null;
  reasoning?: Quote | null;
}

/** Some lines of one file of a commit, by their numbers there. */
export interface Focus {
  path: string;
  numbers: number[];
}

const BOT = /\[bot\]|\b(?:dependabot|renovate|github-actions)\b/i;
const VERBS = { edit: 'wrote', shell: 'wrote through the shell', plan: 'had in a plan or brief' };

const strongestFirst = (a: Link, b: Link): number =>
  Number(b.evidence === 'manual') - Number(a.evidence === 'manual') || b.confidence - a.confidence;

/** Links the commits of one repository to sessions, by evidence that is on disk already. */
export class Linker {
  readonly authorship: Authorship;
  readonly makers: Makers;

  private constructor(
    private readonly library: Library,
    private readonly repository: Repository,
    sessions: Map<Listing, Writes>,
    readonly manual: ManualLink[],
    projects: Projects,
  ) {
    const checkouts = new Checkouts(repository, sessions, projects);
    this.makers = new Makers(repository, checkouts, sessions);
    this.authorship = new Authorship(repository, checkouts, sessions, this.makers);
  }

  static async open(library: Library, repository: Repository, listings = library.listings): Promise<Linker> {
    // Oldest first, so that an original comes before its forks.
    return new Linker(
      library,
      repository,
      await library.facts('writes', listings.toReversed()),
      await new ManualLinks(library.host).all(),
      await library.projects(repository.root),
    );
  }

  private byLines(commit: Commit, focus?: Focus): Link[] {
    const side = focus || commit.files.some(({ added }) => added.length) ? 'added' : 'removed';
    const total = commit.files.reduce((sum, file) => sum + file[side].length, 0);
    const numbers = new Set(focus?.numbers);
    const isAsked = ({ file, line }: Match): boolean =>
      !focus || (file.path === focus.path && numbers.has(line.number));
    return [...grouped(this.authorship.matches(commit, side), ({ edit }) => edit.listing)].flatMap(
      ([listing, all]): Link[] => {
        const matches = all.filter(({ isNew }) => isNew);
        const asked = (focus ? all : matches).filter(isAsked);
        const isTelling = asked.some(({ line }) => line.isTelling);
        if (!asked.length) return [];
        const [edit] = [...grouped(asked, (match) => match.edit)].reduce((a, b) => (b[1].length > a[1].length ? b : a));
        const counts = `${matches.length} of ${plural(total, side === 'added' ? 'added line' : 'removed line')}`;
        const lines = focus?.numbers.length === 1 ? 'this line' : `${asked.length} of these lines`;
        const verb = side === 'added' ? VERBS[edit.kind] : 'removed';
        const reason = focus ? `${verb} ${lines}, and ${counts}` : `${verb} ${counts}`;
        const doubt = commit.isCutOff ? ' (the clone is shallow, so perhaps in an earlier commit)' : '';
        const share = focus && isTelling ? 1 : matches.length / total;
        const isFirm = edit.kind !== 'plan' && matches.some(({ line }) => line.isTelling);
        const confidence = Math.round(60 + share * (isFirm ? 35 : 5)) / 100;
        return [
          {
            sessionId: listing.id,
            listing,
            step: edit.step,
            commit,
            evidence: 'lines',
            confidence,
            reason: reason + doubt,
            files: [...new Set(matches.map(({ file }) => file.path))],
          },
        ];
      },
    );
  }

  private guesses(commit: Commit): Link[] {
    const recent = BOT.test(commit.author) ? [] : this.authorship.recentEdits(commit);
    return [...grouped(recent, ({ edit }) => edit.listing)].map(([listing, edits]) => {
      const files = [...new Set(edits.map(({ file }) => file.path))];
      const { step, time } = edits.map(({ edit }) => edit).reduce((a, b) => ((b.time ?? 0) >= (a.time ?? 0) ? b : a));
      const reason = `a guess: edited ${files.length} of its ${plural(commit.files.length, 'file')} ${formatDuration(Math.max(0, commit.authorTime - (time ?? 0)))} before, but ${commit.lacksContents ? 'this clone lacks lines to compare' : 'no line matches'}`;
      return {
        sessionId: listing.id,
        listing,
        step,
        commit,
        evidence: 'guess',
        confidence: Math.round(20 + (20 * files.length) / commit.files.length) / 100,
        reason,
        files,
      };
    });
  }

  /** Where a file's other lines are accounted for, its committer wrote the rest only if it ran a command on the file. */
  private mayHaveWritten(listing: Listing, commit: Commit, path: string): boolean {
    const isAccounted = this.authorship.matches(commit, 'added').some(({ file }) => file.path === path);
    const commands = this.authorship.recentEdits(commit).filter(({ edit }) => edit.kind === 'shell');
    return !isAccounted || commands.some(({ edit, file }) => edit.listing === listing && file.path === path);
  }

  /** The links of each commit in turn. Together they cost hardly more calls to git than one. */
  linksOfAll(commits: Commit[]): Link[] {
    this.authorship.prepare(commits.filter(({ isCutOff }) => !isCutOff));
    return commits.flatMap((commit) => this.linksOf(commit, commit.isCutOff ? { ...commit, files: [] } : commit));
  }

  /** `part` is the commit with only the files whose lines are to be compared. */
  linksOf(commit: Commit, part = commit, focus?: Focus): Link[] {
    const links = new Map(this.byLines(part, focus).map((link) => [link.sessionId, link]));
    const blank = { commit, step: null, files: [] };
    const hasAuthor = links.size > 0;
    for (const { listing, ...made } of this.makers.of(commit)) {
      const wrote = links.get(listing.id);
      if (wrote)
        Object.assign(wrote, {
          evidence: 'commit',
          confidence: Math.max(wrote.confidence, made.confidence) + 0.04,
          reason: `${made.reason}; ${wrote.reason}`,
        });
      // Committing is not authoring, and whoever asks about lines is after their author.
      else if (!focus || (!hasAuthor && this.mayHaveWritten(listing, part, focus.path))) {
        const reason =
          commit.isCutOff || commit.lacksContents
            ? made.reason
            : `${made.reason}; no recorded edit of its own matches${focus ? ' here' : ''}`;
        links.set(listing.id, {
          ...blank,
          sessionId: listing.id,
          listing,
          step: made.step,
          evidence: 'commit',
          confidence: focus || hasAuthor ? 0.55 : made.confidence - 0.15,
          reason,
        });
      }
    }
    for (const declared of commit.hash ? declaredFor(commit, this.repository, this.manual).reverse() : []) {
      const known = links.get(declared.sessionId);
      if (focus && hasAuthor && !known && declared.evidence !== 'manual') continue;
      const listing = this.library.listings.find(({ id }) => id === declared.sessionId) ?? null;
      const reason = known && known.evidence !== 'declared' ? `${declared.reason}; ${known.reason}` : declared.reason;
      links.set(declared.sessionId, { ...blank, ...known, ...declared, listing, reason });
    }
    // That a session edited the file says nothing of who wrote a line.
    const all = links.size || focus ? [...links.values()] : this.guesses(part);
    return all
      .map((link) => ({ ...link, commit, confidence: Number(link.confidence.toFixed(2)) }))
      .sort(strongestFirst);
  }

  /** Adds the session's title, and the prompt and the reasoning behind each link's step. */
  async explained(links: Link[]): Promise<Link[]> {
    const listings = [...new Set(links.flatMap(({ listing }) => listing ?? []))];
    const reasons = await this.library.facts('reasons', listings);
    const digests = await this.library.facts('digest', listings);
    return links.map((link) => {
      const { prompt = null, reasoning = null } =
        (link.listing && reasons.get(link.listing)?.get(link.step ?? '')) || {};
      const title = (link.listing && digests.get(link.listing)?.title) ?? null;
      return { ...link, step: link.step ?? prompt?.step ?? null, title, prompt, reasoning };
    });
  }
}

/** A link as scripts and agents get it. */
export function linkJson(
  { sessionId, step, commit, confidence, reason, evidence, listing, files, title, prompt, reasoning }: Link,
  shares?: Map<string, AiShare>,
) {
  return {
    sessionId,
    step,
    commit: commit?.hash ?? null,
    confidence,
    reason,
    evidence,
    subject: commit?.hash ? commit.subject : null,
    committedAt: commit?.hash ? new Date(commit.authorTime).toISOString() : null,
    source: listing?.source ?? null,
    title: title ?? null,
    files,
    prompt: prompt ?? null,
    reasoning: reasoning ?? null,
    cursorAiShare: shares?.get(commit?.hash ?? '') ?? null,
  };
}
