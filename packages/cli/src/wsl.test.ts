import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hostAt, removeScratch, scratch } from '@vibe-replay/discovery/testing';
import open from 'open';
import { afterAll, expect, test, vi } from 'vitest';
import { host } from './host.ts';
import { showReplay } from './terminal/browser.ts';

vi.mock('open', () => ({ default: vi.fn(async () => {}) }));
vi.mock('./terminal/terminal.ts', () => ({ isInteractive: () => true, say: () => {} }));
afterAll(removeScratch);

async function opened(step, wslpath) {
  const home = scratch({ wslpath: `#!/bin/sh\n${wslpath}` });
  chmodSync(join(home, 'wslpath'), 0o755);
  Object.assign(host, hostAt(home, { env: { WSL_DISTRO_NAME: 'Ubuntu', PATH: home } }));
  await showReplay('/w/my replay.html', step, true);
  return vi.mocked(open).mock.lastCall[0];
}

test('under WSL a replay is opened by its path', async () => {
  expect(await opened(undefined, 'exit 0')).toBe('/w/my replay.html');
  expect(await opened('4', 'exit 1')).toBe('/w/my replay.html');
});

test('under WSL a step is reached through a page that has the address that Windows knows', async () => {
  const page = await opened('4', String.raw`printf '%s\n' '\\wsl.localhost\Ubuntu\w\my replay.html'`);
  expect(readFileSync(page, 'utf8')).toContain('url=file://wsl.localhost/Ubuntu/w/my%20replay.html#step=4"');
});
