import {
  isEncrypted,
  isJsonExport,
  isReplayFile,
  type Listing,
  mayHaveComments,
  openFile,
} from '@vibe-replay/discovery';
import {
  Cancelled,
  cannotWrite,
  flatten,
  isMarker,
  mergeComments,
  plural,
  type Session,
  UserError,
} from '@vibe-replay/model';
import { type Host, readText, statOf } from '@vibe-replay/platform';
import { type Disclosed, disclose } from '@vibe-replay/privacy';
import { counterpart, load, loadAll, type PrepareOptions, withPassphrase } from '../prepare.ts';
import { isSource } from './names.ts';

/** A replay or JSON export that is about to be written. */
export interface Output {
  path: string;
  /** What it will be encrypted with. */
  passphrase?: string;
  /** Lets an encrypted copy's comments into a plain output. */
  decrypt?: boolean;
}

const refusal = (path: string, cause: string): UserError =>
  cannotWrite(path, cause, '\nChoose another place with -o, or move that file away.');

async function sessionsIn(path: string, host: Host, passphrase?: string): Promise<Session[]> {
  try {
    const sessions: Session[] = [];
    for (const listing of await openFile(path, withPassphrase(host, passphrase))) sessions.push(await load(listing));
    return sessions;
  } catch (error) {
    if (!(error instanceof Error) || error instanceof Cancelled) throw error;
    const state = isEncrypted(path) ? 'is encrypted and could not be opened' : 'is damaged or from a newer release';
    throw refusal(path, `it ${state}, and may hold comments`);
  }
}

/** The sessions with comments in the file at `path`, if that is a replay or JSON export. */
export async function commentedSessions(path: string, host: Host, passphrase?: string): Promise<Session[]> {
  if (!statOf(path)?.isFile()) return [];
  // Every comment has a `replyTo`, so an export without one need not be parsed.
  const mayHold = isReplayFile(path)
    ? mayHaveComments(path)
    : isJsonExport(path) && readText(path).includes('"replyTo"');
  return mayHold ? (await sessionsIn(path, host, passphrase)).filter(({ comments }) => comments.length) : [];
}

/** Whether a new copy has every step and whole file of an old one. */
function covers(copy: Session, old: Session): boolean {
  const ids = new Set(flatten(copy.events).map(({ id }) => id));
  const whole = new Set(copy.changes.flatMap(({ path, versions }) => (versions ? path : [])));
  return (
    flatten(old.events).every((event) => isMarker(event) || ids.has(event.id)) &&
    old.changes.every(({ path, versions }) => !versions || whole.has(path)) &&
    copy.leftOut.every((note) => old.leftOut.includes(note))
  );
}

/** What the file that an output replaces holds, and the output must not lose. */
export class EarlierCopy {
  private constructor(
    private readonly path: string,
    private readonly sessions: Session[],
    /** Whether it is also what the output is read from. */
    private readonly isInPlace: boolean,
  ) {}

  static async at({ path, passphrase, decrypt }: Output, listings: Listing[], host: Host): Promise<EarlierCopy> {
    const isInPlace = isSource(path, listings);
    const sessions = isInPlace ? await sessionsIn(path, host) : await commentedSessions(path, host, passphrase);
    if (sessions.length && isEncrypted(path) && passphrase === undefined && !decrypt)
      throw new UserError(`${path} is encrypted. Add --encrypt to keep its comments so, or --decrypt to reveal them.`);
    return new EarlierCopy(path, sessions, isInPlace);
  }

  carryCommentsInto(sessions: Session[]): void {
    for (const old of this.sessions) {
      const session = counterpart(old, sessions);
      if (!session) throw refusal(this.path, `it holds ${this.isInPlace ? '' : 'comments on '}another session`);
      session.comments = mergeComments(session, old.comments).comments;
    }
  }

  refuseLoss(disclosed: Disclosed[]): void {
    const { path, isInPlace } = this;
    for (const old of this.sessions) {
      const copy = counterpart(old, disclosed);
      const kept = new Set(copy?.comments.map(({ id }) => id));
      const lost = old.comments.filter(({ id }) => !kept.has(id));
      const steps = [...new Set(lost.map(({ step }) => step))].join(', ');
      if (lost.length)
        throw refusal(path, `it holds ${plural(lost.length, 'comment')} on what the output lacks (step ${steps})`);
      if (isInPlace && !(copy && covers(copy, old)))
        throw refusal(path, 'it is the file being read, and has steps or content that the output lacks');
    }
  }
}

/** Prepares sessions to replace `output`, if there is one, with the comments that it holds. Refuses if any would be lost. */
export async function prepareOver(
  output: Output | undefined,
  listings: Listing[],
  host: Host,
  options: PrepareOptions,
): Promise<Disclosed[]> {
  const earlier = output && (await EarlierCopy.at(output, listings, host));
  const { sessions, policy } = await loadAll(listings, host, options);
  earlier?.carryCommentsInto(sessions);
  if (policy.audience !== 'owner') options.progress?.start('Masking secrets', 0);
  const disclosed = disclose(sessions, policy);
  earlier?.refuseLoss(disclosed);
  return disclosed;
}
