import { homedir } from 'node:os';
import { parse } from 'node:path';
import { isatty } from 'node:tty';

/** A process that is stuck would hold the lock against every later hook. What it has done so far is kept. */
const LONGEST_REFRESH_MS = 2 * 3_600_000;

const leaveFolder = (): void => process.chdir(parse(homedir()).root);

/** A session's worktree can be gone by the time that its last hook runs. */
function loadHost(): Promise<typeof import('../../host.ts')> {
  try {
    process.cwd();
  } catch {
    leaveFolder();
  }
  return import('../../host.ts');
}

export async function run(): Promise<void> {
  const { host, LAUNCHER } = await loadHost();
  const { trigger } = await import('@vibe-replay/integrations/trigger');
  await trigger(isatty(0) ? null : process.stdin, LAUNCHER, host);
}

export async function refresh(): Promise<void> {
  const { host, COMMAND } = await loadHost();
  // A folder that a process is in cannot be unmounted, or on Windows removed.
  leaveFolder();
  setTimeout(() => process.exit(), LONGEST_REFRESH_MS).unref();
  await (await import('@vibe-replay/integrations/refresh')).serveQueue(host, COMMAND);
}
