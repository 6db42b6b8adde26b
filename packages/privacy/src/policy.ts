import { namesSession, type Session, tasksOf, titleOf, withoutWholeFiles } from '@vibe-replay/model';
import { redact } from './redact/redact.ts';
import type { OwnRules } from './rules/own/own-rules.ts';
import { type Selection, select } from './select/select.ts';

/**
 * Who will read a session.
 * - `owner`: nothing is masked.
 * - `model`: an assistant on the owner's machine. Secrets, e-mail addresses and the owner's rules are masked. Paths
 *   stay, so that it can open them.
 * - `others`: home folders and login names are masked too.
 */
export type Audience = 'owner' | 'model' | 'others';

export interface Policy {
  audience: Audience;
  rules: OwnRules;
  selection?: Selection;
  /** By `scopeKey`, the only steps of a session's main thread that may be shared. */
  scopes?: Map<string, Set<string>>;
  /** Replaces the first session's title. */
  title?: string;
  /** Includes the whole of the files that existed before the session. */
  withFiles?: boolean;
  /** Secrets from other sessions, which are masked in these too. */
  knownSecrets?: string[];
}

export const scopeKey = ({ source, id }: Session): string => `${source}:${id}`;

/** The source of a review's own texts while they are masked. No selection applies to them. */
export const REVIEW_SOURCE = 'review';

declare const disclosed: unique symbol;

/** A session that has been through `disclose`. Exporters take nothing else. */
export type Disclosed = Session & { readonly [disclosed]: true };

/** A hunk can show a password that only the rest of its file, which is not shared, declares as one. */
function withheldFiles(whole: Session, shared: Session): Session {
  const changes = whole.changes
    .filter(({ versions }, index) => versions && !shared.changes[index]?.versions)
    .map((change) => ({ ...change, hunks: [] }));
  return { ...whole, events: [], usage: [], changes };
}

function selected(session: Session, { selection = {}, scopes }: Policy): Session {
  if (session.source === REVIEW_SOURCE) return session;
  const scope = scopes?.get(scopeKey(session));
  const outside = scope ? session.events.map(({ step }) => step).filter((step) => !scope.has(step)) : [];
  if (!outside.length) return select(session, selection);
  const chosen = select(session, { ...selection, droppedSteps: [...outside, ...(selection.droppedSteps ?? [])] });
  // The recorded title and branch may be those of the session's other work.
  const branch = chosen.usage.findLast((usage) => usage.branch)?.branch ?? null;
  // Work in the middle of a session can start from a mere answer, such as "B".
  const prompt = chosen.events.find((event) => event.type === 'prompt');
  const title = prompt && namesSession(prompt.text) ? '' : (tasksOf(chosen)[0]?.title ?? '');
  return { ...chosen, title, branch };
}

/**
 * The one policy: these sessions as their audience may see them. Masking comes first, so that a step which is left out
 * still gives its secrets away. A title is shortened last, since half a secret matches no rule.
 */
export function disclose(sessions: Session[], policy: Policy, mask?: Parameters<typeof redact>[2]): Disclosed[] {
  const { audience, rules, title, withFiles, knownSecrets } = policy;
  let shared = sessions.map((session, index) => ({
    ...(withFiles ? session : withoutWholeFiles(session)),
    title: (index === 0 && title) || session.title,
  }));
  if (audience !== 'owner') {
    const withheld = sessions.map((whole, index) => withheldFiles(whole, shared[index] ?? whole));
    shared = redact(shared, { ...rules, knownSecrets, withheld, keepsIdentity: audience === 'model' }, mask);
  }
  return shared.map((session, index) => {
    const chosen = selected(session, policy);
    return { ...chosen, title: index === 0 && title ? session.title : titleOf(chosen) } as Disclosed;
  });
}
