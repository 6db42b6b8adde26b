import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ownFiles, writeAtomically } from '@vibe-replay/platform';
import { host } from '../host.ts';
import { isInteractive, say } from './terminal.ts';

export async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import('open');
  await open(url).catch(() => say('No browser could be started. Open it yourself.'));
}

/** macOS and Windows drop the fragment of a file's address, so they are given a page that leads on to it. */
async function pageLeadingTo(url: string): Promise<string> {
  const path = join(ownFiles(host).cache, 'open.html');
  writeAtomically(path, [`<meta http-equiv="refresh" content="0;url=${url.replaceAll('&', '&amp;')}">`], {
    isCache: true,
  });
  return path;
}

/** Under WSL the browser is Windows's. `open` translates a path for it, but not a `file:` address. */
async function pathForWindows(path: string, fragment: string): Promise<string> {
  if (!fragment) return path;
  const translated = spawnSync('wslpath', ['-w', path], { encoding: 'utf8', env: host.env });
  if (translated.status !== 0) return path;
  return pageLeadingTo(pathToFileURL(translated.stdout.trimEnd(), { windows: true }).href + fragment);
}

/** In a terminal, opens a replay. A step's address is printed either way. */
export async function showReplay(path: string, step: string | undefined, mayOpen: boolean): Promise<void> {
  const fragment = step ? `#step=${step}` : '';
  const url = pathToFileURL(resolve(path)).href + fragment;
  if (!mayOpen || !isInteractive()) return step ? say(`Step ${step} is at ${url}`) : undefined;
  // The address is printed first, since a machine without a desktop fails to open it in silence.
  say(`Opening ${url}`, 'dim');
  if (host.platform === 'linux' && host.env.WSL_DISTRO_NAME)
    return openInBrowser(await pathForWindows(resolve(path), fragment));
  await openInBrowser(step && host.platform !== 'linux' ? pathToFileURL(await pageLeadingTo(url)).href : url);
}
