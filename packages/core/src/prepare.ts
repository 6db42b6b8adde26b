import { type Listing, NO_PROGRESS, type Progress, readConfig } from '@vibe-replay/discovery';
import { fields, mergeComments, plural, priceUsage, type Session, UserError } from '@vibe-replay/model';
import { causeOf, type Host } from '@vibe-replay/platform';
import { type Disclosed, disclose, type Policy, scopeKey, secretsOf } from '@vibe-replay/privacy';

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

/** A session exactly as it was recorded. */
export async function load(listing: Listing, progress: Progress = NO_PROGRESS): Promise<Session> {
  try {
    return await listing.load(progress);
  } catch (error) {
    throw fields(error).syscall ? new UserError(`Cannot read ${listing.path}: ${causeOf(error)}.`) : error;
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
    const first = sessions.find(({ id, source }) => id === session.id && source === session.source);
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

/** The secrets that a session gives away, to pass as `knownSecrets` when others are shared beside it. */
export async function secretsIn(listing: Listing, host: Host, options: PrepareOptions): Promise<string[]> {
  const { sessions, policy } = await loadAll([listing], host, options);
  return sessions.flatMap((session) => secretsOf(session, policy.rules));
}
