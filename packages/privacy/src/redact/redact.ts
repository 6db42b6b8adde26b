import { type MaskCounts, plainText, type Session, SessionBuilder } from '@vibe-replay/model';
import { findThroughColours } from '../rules/colours.ts';
import { type Find, type Finding, MASKS, secretAt } from '../rules/finding.ts';
import { except, exceptionsOf, NO_OWN_RULES, type OwnRules, ownFinder } from '../rules/own/own-rules.ts';
import { findEmails } from '../rules/people/emails.ts';
import { Identity } from '../rules/people/identity.ts';
import { findSecrets } from '../rules/secrets/all-rules.ts';
import { findHeld, type Held, type Holder, secretsHeldBy } from '../rules/secrets/calls.ts';
import { knownSecretFinder } from '../rules/secrets/known-secrets.ts';
import { isSecretLiteral, mayBeSpread } from '../rules/secrets/values.ts';
import { rewriteStrings } from './strings.ts';
import { TextMemo } from './text-memo.ts';
import { withoutMaskedWrites } from './written-words.ts';

/** No rule matches anything shorter: `a@b.io`. */
const SHORTEST_FINDING = 6;
/** A key's short last line, or a word of its header, says nothing about the same letters elsewhere. */
const SHORTEST_KEY_LINE = 20;

/** Gives the text that replaces a finding. */
type Mask = (finding: Finding, value: string) => string;

function findAll(text: string, found: Finding[]): void {
  findSecrets(text, found);
  findEmails(text, found);
}

/** In order, with overlapping findings joined. */
function merged(findings: Finding[]): Finding[] {
  const result: Finding[] = [];
  for (const finding of findings.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (last && finding.start < last.end) last.end = Math.max(last.end, finding.end);
    else result.push({ ...finding });
  }
  return result;
}

export function withMasks(text: string, findings: Finding[], mask: Mask): string {
  let result = '';
  let position = 0;
  for (const finding of merged(findings)) {
    result += text.slice(position, finding.start) + mask(finding, text.slice(finding.start, finding.end));
    position = finding.end;
  }
  return result + text.slice(position);
}

const spreads = ({ kind, rule }: Finding, value: string): boolean =>
  kind === 'secret' && mayBeSpread(value) && (rule !== 'Private key' || value.length >= SHORTEST_KEY_LINE);

/** The rules in force. A secret argument is known by its name, and is masked whole. */
interface Rules {
  builtIn: Find;
  own: Find | null;
  isSecretArgument(key: string | null, text: string): boolean;
  heldBy(holder: Holder | null): Held[];
}

function rulesOf(own: OwnRules, exceptions: Set<string>): Rules {
  const held = new Map<Holder, Held[]>();
  return {
    builtIn: except(exceptions, findAll),
    own: own.literals.length || own.patterns.length ? except(exceptions, ownFinder(own)) : null,
    isSecretArgument: (key, text) => !!key && isSecretLiteral(key, text) && !exceptions.has(text.toLowerCase()),
    heldBy(holder) {
      if (!holder) return [];
      const values =
        held.get(holder) ?? secretsHeldBy(holder).filter(({ value }) => !exceptions.has(value.toLowerCase()));
      held.set(holder, values);
      return values;
    },
  };
}

/** What one session gives away, and where. Texts that are in `scanned` have given theirs away already. */
function collect(
  session: Session,
  rules: Rules,
  identity: Identity | null,
  findingsIn: Map<string, Finding[]>,
  scanned = new TextMemo<true>(),
) {
  const spread = new Set<string>();
  const secrets = new Set<string>();
  const emails = new Set<string>();
  const add = (value: string): void => {
    secrets.add(value);
    if (mayBeSpread(value)) spread.add(value);
  };
  let lastHolder: Holder | null = null;
  rewriteStrings(session, (text, key, holder) => {
    if (rules.isSecretArgument(key, text)) add(text);
    if (holder && holder !== lastHolder) for (const { value } of rules.heldBy(holder)) add(value);
    lastHolder = holder ?? lastHolder;
    if (text.length < SHORTEST_FINDING || scanned.get(text)) return text;
    scanned.set(text, true);
    identity?.collect(text);
    const found = findThroughColours(text, rules.builtIn);
    if (!found.length) return text;
    findingsIn.set(text, found);
    let last: Finding | undefined;
    for (const finding of merged(found)) {
      const value = plainText(text.slice(finding.start, finding.end));
      const isKey = finding.rule === 'Private key';
      const continuesKey =
        isKey && last?.rule === finding.rule && !text.slice(last.end, finding.start).includes('-----');
      last = finding;
      if (finding.kind === 'email') emails.add(value.toLowerCase());
      else if (!continuesKey) secrets.add(value);
      if (spreads(finding, value)) spread.add(value);
    }
    return text;
  });
  return { spread, secrets, emails: emails.size };
}

/**
 * Masks secrets, e-mail addresses, home folders and login names in every string.
 * All the sessions are read first, so that what is recognised once is masked wherever else it stands.
 * `withheld` has, for each session, the part that is not shared and is read only for its secrets.
 */
export function redact(
  sessions: Session[],
  own: OwnRules & { keepsIdentity?: boolean; knownSecrets?: string[]; withheld?: Session[] } = NO_OWN_RULES,
  mask: Mask = ({ kind }) => MASKS[kind],
): Session[] {
  const exceptions = exceptionsOf(own);
  const rules = rulesOf(own, exceptions);
  const identity = new Identity();
  for (const { project } of sessions) if (project && !own.keepsIdentity) identity.addProject(project);
  const findingsIn = new Map<string, Finding[]>();
  const collected = sessions.map((session, index) => {
    const scanned = new TextMemo<true>();
    const found = collect(session, rules, own.keepsIdentity ? null : identity, findingsIn, scanned);
    const withheld = own.withheld?.[index];
    for (const value of withheld ? collect(withheld, rules, null, new Map(), scanned).spread : [])
      found.spread.add(value);
    return { session, ...found };
  });
  const findKnown = except(
    exceptions,
    knownSecretFinder([...collected.flatMap(({ spread }) => [...spread]), ...(own.knownSecrets ?? [])]),
  );
  const maskIdentity = identity.masker(exceptions);

  return collected.map(({ session, secrets, emails }) => {
    identity.maskedHomes.clear();
    identity.maskedLogins.clear();
    // Null for a text that stays as it is, so that no copy of it is kept.
    const done = new TextMemo<string | null>();
    const rewritten = rewriteStrings(session, (text, key, holder, isSignature) => {
      if (rules.isSecretArgument(key, text)) return mask(secretAt(0, text.length, 'Secret argument'), text);
      const held = findHeld(text, rules.heldBy(holder));
      let masked = held.length || isSignature ? undefined : done.get(text);
      if (masked !== undefined) return masked ?? text;
      const yours = rules.own ? merged(findThroughColours(text, rules.own)) : [];
      for (const { start, end } of yours) {
        const value = plainText(text.slice(start, end));
        if (!secrets.has(value)) secrets.add(value.toLowerCase());
      }
      // Where two findings coincide, the first one's rule is reported.
      const found = yours.concat(
        (findingsIn.size && findingsIn.get(text)) || [],
        held,
        findThroughColours(text, findKnown),
      );
      masked = found.length ? withMasks(text, found, mask) : text;
      // Whoever signs a comment with their login means it to be read. A path is no name.
      if (isSignature && !/[\\/]/.test(text)) return masked;
      masked = maskIdentity(masked);
      if (!held.length) done.set(text, masked === text ? null : masked);
      return masked;
    });
    const redacted = withoutMaskedWrites(session, rewritten);
    const counts = {
      secrets: secrets.size,
      emails,
      homes: identity.maskedHomes.size,
      logins: identity.maskedLogins.size,
    };
    const changes = redacted.changes.map((change, index) => {
      const original = session.changes[index];
      return change.hunks === original?.hunks && change.versions === original.versions
        ? change
        : { ...change, masked: true };
    });
    return { ...redacted, changes, masked: addCounts([counts, session.masked]) };
  });
}

/** The secrets that a session gives away, to be masked in others as `knownSecrets`. */
export function secretsOf(session: Session, own: OwnRules): string[] {
  return [...collect(session, rulesOf(own, exceptionsOf(own)), null, new Map()).spread];
}

/** Masks texts that belong together outside any session, all but their home folders and login names. */
export function maskSecretsIn(texts: string[], own: OwnRules = NO_OWN_RULES): string[] {
  const holder = new SessionBuilder().finish({ id: '', source: '', assistant: '', title: '' }, []);
  return redact([{ ...holder, models: texts }], { ...own, keepsIdentity: true }).flatMap(({ models }) => models);
}

export function addCounts(counts: (MaskCounts | null)[]): MaskCounts {
  const sum = (kind: keyof MaskCounts): number => counts.reduce((total, each) => total + (each?.[kind] ?? 0), 0);
  // Sessions that are shared together nearly always have one author.
  const most = (kind: keyof MaskCounts): number => Math.max(0, ...counts.map((each) => each?.[kind] ?? 0));
  return { secrets: sum('secrets'), emails: sum('emails'), homes: most('homes'), logins: most('logins') };
}
