import { spawn } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import type { Readable } from 'node:stream';
import { decode, type Host, isLocked } from '@vibe-replay/platform';
import type { Launcher } from '../launcher.ts';
import { hintOf, Queue } from './queue.ts';

/** Set for the refresh, so that nothing that it starts can fire a hook in turn. */
const INSIDE_HOOK = 'VIBE_REPLAY_IN_HOOK';
/** A caller may leave the input open, or never stop writing. The refresh can do without it. */
const INPUT_WAIT_MS = 250;
const MAX_INPUT_BYTES = 10_000_000;

async function readPayload(input: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  const timer = setTimeout(() => input.destroy(), INPUT_WAIT_MS);
  input.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size <= MAX_INPUT_BYTES) chunks.push(chunk);
  });
  await new Promise((resolve) => input.on('end', resolve).on('close', resolve).on('error', resolve));
  clearTimeout(timer);
  return decode(Buffer.concat(chunks));
}

/** Git's variables name the committing repository and its index, and would mislead any later git. */
const backgroundEnv = (env: Host['env']): Host['env'] => ({
  ...Object.fromEntries(Object.entries(env).filter(([name]) => !/^GIT_/i.test(name))),
  [INSIDE_HOOK]: '1',
});

/** Notes that a refresh is due, and starts a process for it unless one is at work. */
export async function trigger(input: Readable | null, { node, script }: Launcher, host: Host): Promise<void> {
  if (host.env[INSIDE_HOOK]) return;
  const queue = new Queue(host);
  queue.add(hintOf(input ? await readPayload(input) : ''));
  if (isLocked(queue.lock)) return;
  const child = spawn(node, [script, 'hooks', 'refresh'], {
    env: backgroundEnv(host.env),
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
  child.on('error', () => {}).unref();
  // From here, not from inside: on Linux a priority reaches only the threads that start later.
  if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);
}
