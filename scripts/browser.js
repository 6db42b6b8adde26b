// Finds a Chromium for the tests, installing one if it must.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { root, run } from './checkout.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];

const onPath = () =>
  NAMES.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name))).find(
    existsSync,
  );

async function fromPlaywright() {
  const { chromium } = await import('@playwright/test');
  if (!existsSync(chromium.executablePath())) {
    const cli = join(root, 'node_modules', '@playwright', 'test', 'cli.js');
    spawnSync(process.execPath, [cli, 'install', '--no-shell', 'chromium'], {
      stdio: ['ignore', 2, 2],
      timeout: 300_000,
    });
  }
  // A download can succeed on a machine that lacks the libraries to start it.
  const executablePath = chromium.executablePath();
  const browser = await chromium.launch({ executablePath }).catch(() => null);
  await browser?.close();
  return browser ? executablePath : undefined;
}

function fromApt() {
  if (process.getuid?.() !== 0) return undefined;
  process.env.DEBIAN_FRONTEND = 'noninteractive';
  run('apt-get', ['update', '-qq']);
  run('apt-get', ['install', '-y', '-qq', 'chromium']);
  return onPath();
}

export async function findBrowser() {
  const browser = process.env.CHROMIUM_PATH || onPath() || (await fromPlaywright()) || fromApt();
  if (browser) return browser;
  console.error('No Chromium was found or could be installed. Install one, or set CHROMIUM_PATH.');
  process.exit(1);
}
