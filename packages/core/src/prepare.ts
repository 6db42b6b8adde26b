import { type Listing, NO_PROGRESS, type Progress, readConfig } from '@vibe-replay/discovery';
import { fields, mergeComments, plural, priceUsage, type Session, UsageError } from '@vibe-replay/model';
import { causeOf, type Host, Unreadable } from '@vibe-replay/platform';
import {
  type Disclosed,
  disclose,
  OMISSIONS,
  type Policy,
  parseRanges,
  type Range,
  type Selection,
  scopeKey,
} from '@vibe-replay/privacy';

/** The policy, less the user's lasting rules, which come from the configuration. */
export interface PrepareOptions extends Omit<Policy, 'rules' | 'scopes'> {
  /** Texts to mask beside those of the configuration. */
  literals?: string[];
  progress?: Progress;
  onWarning?(message: string): void;
}

/** Whole sessions, priced but not yet masked, with the policy that applies to them. */
export interface Loaded {
  sessions: Session[];
  policy: Policy;
}

export const counterpart = (session: Session, among: Session[]): Session | undefined =>
  among.find(({ id, source }) => id === session.id && source === session.source);

/** A host that opens encrypted files with this passphrase. Without one, it asks if it needs to. */
export const withPassphrase = (host: Host, passphrase?: string): Host =>
  passphrase === undefined ? host : { ...host, passphrase: async () => passphrase };

/** A session exactly as it was recorded. */
export async function load(listing: Listing, progress: Progress = NO_PROGRESS): Promise<Session> {
  try {
    return await listing.load(progress);
  } catch (error) {
    throw fields(error).syscall ? new Unreadable(listing.path, causeOf(error)) : error;
  }
}

/** Loads and prices sessions. Copies of one session become one, with the comments of all. */
export async function loadAll(listings: Listing[], host: Host, options: PrepareOptions): Promise<Loaded> {
  const { literals = [], progress, onWarning, ...policy } = options;
  const { prices, redact } = await readConfig(host);
  const sessions: Session[] = [];
  const scopes = new Map<string, Set<string>>();
  for (const listing of listings) {
    const session = await load(listing, progress);
    const first = counterpart(session, sessions);
    if (!first) {
      if (listing.scope) scopes.set(scopeKey(session), listing.scope(session));
      sessions.push({ ...session, usage: priceUsage(session.usage, prices) });
      continue;
    }
    const { comments, homeless } = mergeComments(first, session.comments, session);
    first.comments = comments;
    if (homeless)
      onWarning?.(`${plural(homeless, 'comment')} in ${listing.path} left out: the first copy lacks the step.`);
  }
  const rules = { ...redact, literals: [...redact.literals, ...literals] };
  return { sessions, policy: { ...policy, rules, scopes } };
}

/** Sessions as their audience may see them. The command, the dashboard and the MCP server all get theirs here. */
export async function prepare(listings: Listing[], host: Host, options: PrepareOptions): Promise<Disclosed[]> {
  const { sessions, policy } = await loadAll(listings, host, options);
  if (policy.audience !== 'owner') options.progress?.start('Masking secrets', 0);
  return disclose(sessions, policy);
}

/** The part of a session that is wanted, as the user typed it. */
interface TypedSelection {
  steps?: string;
  turns?: string;
  omit?: string[];
}

function rangesOf(flag: string, text: string | undefined): Range[] | undefined {
  const ranges = text === undefined ? undefined : parseRanges(text);
  if (ranges === null)
    throw new UsageError(`"${text}" is not a range for ${flag}. Count from 1, as in 3, 5-20 or 1-4,9-.`);
  return ranges;
}

export function toSelection({ steps, turns, omit = [] }: TypedSelection): Selection {
  const kinds = omit.map((name) => {
    const kind = OMISSIONS.find((each) => each === name);
    if (!kind) throw new UsageError(`"${name}" cannot be omitted. Use any of: ${OMISSIONS.join(', ')}.`);
    return kind;
  });
  return { steps: rangesOf('--steps', steps), turns: rangesOf('--turns', turns), omit: kinds };
}
