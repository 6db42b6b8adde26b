import { setTimeout } from 'node:timers/promises';
import { archiveSessions, expiryTest } from '@vibe-replay/archive';
import { NO_PROGRESS } from '@vibe-replay/discovery';
import { Library } from '@vibe-replay/history';
import { messageOf } from '@vibe-replay/model';
import { type Host, isLocked, stampOf, withLock } from '@vibe-replay/platform';
import { dueForArchive } from './due.ts';
import { type LastRun, readLastRun, saveLastRun } from './last-run.ts';
import { type Hint, Queue } from './queue.ts';

const QUIET_MS = 1000;
const MAX_WAITS = 5;

/** A hook fires before the last reply is on disk. This waits until the transcripts exist and stand still. */
async function settledHints(queue: Queue): Promise<Hint[]> {
  const hints = queue.take();
  const stamps = (): string[] => hints.flatMap(({ transcript }) => (transcript ? stampOf(transcript) : []));
  for (let waits = 0; waits < MAX_WAITS; waits++) {
    const before = stamps();
    await setTimeout(QUIET_MS);
    if (stamps().every((stamp, index) => stamp && stamp === before[index])) break;
  }
  return hints;
}

async function refresh(hints: Hint[], host: Host, workerScript?: string): Promise<void> {
  const run: Omit<LastRun, 'finishedAt'> = { sessions: 0, archived: 0, deferred: 0, errors: [] };
  const note = (error: unknown): void => void run.errors.push(messageOf(error));
  try {
    const library = await Library.open(host, { workerScript });
    run.sessions = library.listings.length;
    for (const { skipped } of [...library.catalogue.bySource, library.catalogue.archive])
      for (const { path, reason, failed } of skipped) if (failed) note(`${path}: ${reason}`);
    // The archive is worth having even if the index cannot be written.
    await library.index(library.listings).catch(note);
    const ended = hints.map((hint) => hint.ended);
    // Checking hashes is too much work for every turn, so the day's first run does it.
    const isFirstToday =
      new Date(readLastRun(host)?.finishedAt ?? 0).toDateString() !== new Date(host.now()).toDateString();
    const needsCheck = isFirstToday ? expiryTest(host) : undefined;
    const { due, deferred } = dueForArchive(library.catalogue, ended, host.now(), needsCheck);
    run.deferred = deferred;
    const { sessions, verified } = await archiveSessions(due, host, NO_PROGRESS);
    for (const { copy, error } of verified.damaged) note(`The archived copy ${copy} is damaged. ${error}`);
    for (const { id, outcome, error } of sessions) {
      if (error) note(`Session ${id} was not archived. ${error}`);
      else if (outcome !== 'unchanged') run.archived++;
    }
  } catch (error) {
    note(error);
  }
  saveLastRun(run, host);
}

/**
 * Brings the index and the archive up to date until no hook is waiting. A hook that finds the lock held starts no
 * process, so the queue is looked at again after each release.
 */
export async function serveQueue(host: Host, workerScript?: string): Promise<void> {
  const queue = new Queue(host);
  const giveWay = (): never => {
    throw new Error('Another process is serving the queue.');
  };
  while (!queue.isEmpty() && !isLocked(queue.lock))
    await withLock(
      queue.lock,
      async () => queue.isEmpty() || refresh(await settledHints(queue), host, workerScript),
      giveWay,
    );
}
