import { on } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { findSessions } from '@vibe-replay/catalogue';
import { sessionKey } from '@vibe-replay/discovery';
import { messageOf } from '@vibe-replay/model';
import type { WorkerData } from './pool.ts';
import { SessionReader } from './reader.ts';

/** Takes one session's key at a time, and null when there are no more. A listing cannot be sent, so it finds its own. */
async function work(port: MessagePort, { host, source, ...job }: WorkerData): Promise<void> {
  const keys = on(port, 'message');
  const { listings } = await findSessions({ ...host, now: Date.now }, { source });
  const byKey = new Map(listings.map((listing) => [sessionKey(listing), listing]));
  const reader = new SessionReader(job, (report) => port.postMessage(report));
  port.postMessage('ready');
  for await (const [key] of keys) {
    if (key === null) break;
    const listing = byKey.get(key);
    if (listing) await reader.read(listing);
    else port.postMessage({ key, failure: 'It is no longer there.' });
  }
  reader.finish();
}

// V8 lets a heap grow to four times what is in use, and indexing makes much garbage beside a session that stays.
if (workerData.depth === 'text') setFlagsFromString('--heap-growing-percent=30');
const port = parentPort as MessagePort;
work(port, workerData).catch((error: unknown) => port.postMessage({ fatal: messageOf(error) }));
