import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { cannotWrite, fields } from '@vibe-replay/model';
import { makePrivateFolder } from './atomic.ts';
import { causeOf, entriesOf, statOf } from './files.ts';
import { isRunning } from './host.ts';

/** After a restart another program can have the claimant's process id, and in a container each run gets the same one. */
function isLive(claim: string): boolean {
  const pid = Number.parseInt(basename(claim), 10);
  const longestAge = pid === process.pid ? process.uptime() : uptime() + 60;
  return isRunning(pid) && (statOf(claim)?.mtimeMs ?? 0) > Date.now() - longestAge * 1000;
}

export const isLocked = (folder: string): boolean => entriesOf(folder).some(isLive);

/** Each run stakes a claim under its own name and then looks for others, so a dead run's lock is never fought over. */
function tryClaim(folder: string, own: string): boolean {
  try {
    makePrivateFolder(folder);
    writeFileSync(own, '');
  } catch (error) {
    throw fields(error).syscall ? cannotWrite(`in ${folder}`, causeOf(error), '', 'unwritable') : error;
  }
  const others = entriesOf(folder).filter((claim) => claim !== own);
  const isFree = !others.some(isLive);
  const unwanted = isFree ? others.filter((each) => !isLive(each)) : [own];
  for (const claim of unwanted) rmSync(claim, { force: true });
  return isFree;
}

/** Runs `work` while no other process holds the lock in `folder`. `onWait` is called once if it has to wait. */
export async function withLock<Result>(
  folder: string,
  work: () => Result | Promise<Result>,
  onWait?: () => void,
): Promise<Result> {
  const own = join(folder, `${process.pid}-${randomUUID()}`);
  for (let tries = 0; !tryClaim(folder, own); tries++) {
    if (tries === 10) onWait?.();
    await setTimeout(20 + Math.random() * 100);
  }
  try {
    return await work();
  } finally {
    rmSync(own, { force: true });
  }
}
