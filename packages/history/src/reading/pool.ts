import { Worker } from 'node:worker_threads';
import { type Listing, type Progress, sessionKey } from '@vibe-replay/discovery';
import { messageOf, UserError } from '@vibe-replay/model';
import { type Host, statOf } from '@vibe-replay/platform';
import type { Job, Report } from './reader.ts';

export interface WorkerData extends Job {
  host: Omit<Host, 'now' | 'passphrase'>;
  /** Set if all the sessions are one assistant's. */
  source: string | undefined;
}

export interface Batch extends Job {
  host: Host;
  progress: Progress;
  /** What progress calls the work, unless that is indexing. */
  label?: string;
  /** A script that runs `worker.ts`. Without one, all is read in this thread. */
  workerScript?: string;
  onReport(report: Report): void;
}

/** Each worker holds a whole session in memory, so more of them would trade memory for little time. */
const WORKERS = 2;
/** Less than this is read sooner than a worker starts. */
const WORTH_A_WORKER = 6_000_000;
/** Indexing a larger session takes so much memory that nothing else is read meanwhile. */
const INDEXED_ALONE = 64_000_000;
/** A guess at one chat's share of a database. */
const CHAT_BYTES = 300_000;

const sizeOf = ({ path }: Listing): number => (/db$/.test(path) ? CHAT_BYTES : (statOf(path)?.size ?? 0) + 10_000);

/**
 * Runs a worker until `next` has no more. If it dies on a session, such as for lack of memory, that session has failed,
 * and the result is those that it had read but not yet written to the index. Otherwise the result is null.
 */
function inWorker(
  script: string,
  workerData: WorkerData,
  next: () => string | undefined,
  onReport: Batch['onReport'],
): Promise<string[] | null> {
  return new Promise((resolve, reject) => {
    const worker = new Worker(script, { workerData, argv: ['--history-worker'] });
    const unwritten = new Set<string>();
    let current: string | undefined;
    let crash: unknown;
    const assign = (): void => {
      current = next();
      worker.postMessage(current ?? null);
    };
    worker.on('message', (report: Report | { fatal: string } | 'ready') => {
      try {
        if (report === 'ready') return assign();
        if ('fatal' in report) throw new UserError(report.fatal);
        if (report.key === undefined) for (const key of Object.keys(report.additions.sessions)) unwritten.delete(key);
        else if (workerData.depth === 'text' && report.failure === undefined) unwritten.add(report.key);
        if (report.key) assign();
        onReport(report);
      } catch (error) {
        worker.removeAllListeners('exit');
        void worker.terminate().finally(() => reject(error));
      }
    });
    worker.once('error', (error) => {
      crash = error;
    });
    worker.once('exit', () => {
      if (current === undefined) return crash ? reject(crash) : resolve(null);
      onReport({ key: current, failure: crash ? messageOf(crash) : 'Reading it stopped short.' });
      resolve([...unwritten]);
    });
  });
}

/** Reads each session once, on both cores where that pays. */
export async function readAll(listings: Listing[], batch: Batch): Promise<void> {
  const { host, progress, workerScript, depth, indexFolder, rules } = batch;
  const job: Job = { depth, indexFolder, rules };
  const sizes = new Map(listings.map((listing) => [sessionKey(listing), sizeOf(listing)]));
  const total = [...sizes.values()].reduce((a, b) => a + b, 0);
  const onReport = (report: Report): void => {
    batch.onReport(report);
    progress.advance(sizes.get(report.key ?? '') ?? 0);
  };
  if (depth === 'text') progress.start('Indexing sessions', total, 'indexing');
  else progress.start(batch.label ?? 'Reading sessions', total);
  if (!workerScript || total < WORTH_A_WORKER) {
    const reader = new (await import('./reader.ts')).SessionReader(job, onReport);
    for (const listing of listings) await reader.read(listing);
    return reader.finish();
  }
  const { now: _, passphrase: __, ...plainHost } = host;
  const [source, other] = new Set(listings.map((listing) => listing.source));
  const data = { ...job, host: { ...plainHost, env: { ...host.env } }, source: other ? undefined : source };
  // The workers start from opposite ends, so the two largest sessions are not in memory together.
  const queue = [...sizes].sort(([, a], [, b]) => a - b).map(([key]) => key);
  const runWorker = async (next: () => string | undefined): Promise<void> => {
    queue.push(...((await inWorker(workerScript, data, next, onReport)) ?? []));
  };
  const work = async (next: () => string | undefined): Promise<void> => {
    while (queue.length) await runWorker(next);
  };
  const hasHuge = (): boolean => depth === 'text' && (sizes.get(queue.at(-1) ?? '') ?? 0) > INDEXED_ALONE;
  while (hasHuge()) await runWorker(() => (hasHuge() ? queue.pop() : undefined));
  const ends = [() => queue.pop(), () => queue.shift()].slice(0, Math.min(WORKERS, queue.length));
  const outcomes = await Promise.allSettled(ends.map(work));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}
