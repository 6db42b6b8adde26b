import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { removeScratch, scratch, transcript, user } from '../packages/discovery/src/testing.ts';
import { decodedReplay, recordedHome, vibeReplay } from './command.ts';
import { replayOf, test } from './page.ts';

test.afterEach(removeScratch);

function newSite() {
  const [home, cwd] = [recordedHome(), scratch()];
  const folder = join(cwd, 'site');
  const index = join(folder, 'index.html');
  const env = { VIBE_REPLAY_PASSPHRASE: 'long enough' };
  return {
    home,
    cwd,
    folder,
    index,
    url: pathToFileURL(index).href,
    add: (...args) => vibeReplay(['export', '-f', 'site', ...args], { home, cwd, env }),
    replays: () => readdirSync(folder).filter((name) => name !== 'index.html'),
    links: () => [...readFileSync(index, 'utf8').matchAll(/<a href="([^"]*)"/g)].map(([, file]) => file).sort(),
  };
}

test('the index lists every session, filters as you type and leads to a replay', async ({ page, open: _ }) => {
  const { add, home, url } = newSite();
  expect(add().status).toBe(0);
  add('d3e0', '-t', 'Café discounts');
  const all = JSON.parse(vibeReplay(['list', '--json'], { home }).stdout).length;
  await page.goto(url);
  await expect(page.getByRole('listitem')).toHaveCount(all);
  await page.getByRole('searchbox').fill('nowhere');
  await expect(page.getByRole('status')).toHaveText('No replay matches');
  await page.getByRole('searchbox').fill('SHOP cafe');
  await expect(page.getByRole('status')).toHaveText(`1 of ${all} replays`);
  await expect(page.getByRole('listitem')).toHaveText(/\d files \+\d+ −\d+.*shop-api · Claude Code · .*\$.*\d passed/);
  await page.getByRole('link').click();
  await expect(page.getByRole('banner')).toContainText('Café discounts');
});

test('the index is accessible and fits, light and dark, wide and narrow', async ({ page }) => {
  const { add, url } = newSite();
  add('--limit', '3');
  add('d3e0', '-t', 'long'.repeat(50));
  add('f1c7', '--encrypt');
  await page.goto(url);
  for (const [colorScheme, width] of [
    ['light', 1280],
    ['dark', 390],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
  }
});

test.describe('without JavaScript', () => {
  test.use({ javaScriptEnabled: false });
  test('the index is a plain list of what passes the filters', async ({ page }) => {
    const { add, url } = newSite();
    add('--limit', '2');
    await page.goto(url);
    await expect(page.getByRole('link')).toHaveCount(2);
    await expect(page.getByRole('searchbox')).toHaveCount(0);
  });
});

test('a title is masked and stays text, and an id does not choose the path', async ({ page, open: _ }) => {
  const { add, cwd, index, url, replays } = newSite();
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const records = transcript([user(`Fix <img src=x> & ${token}`, { sessionId: '../../escaped' })]);
  add(join(scratch({ 's.jsonl': records }), 's.jsonl'));
  expect(readdirSync(cwd)).toEqual(['site']);
  expect(replays()).toEqual([expect.stringMatching(/^[0-9a-f]+\.html$/)]);
  expect(readFileSync(index, 'utf8')).not.toContain('a1B2c3');
  await page.goto(url);
  await expect(page.getByRole('link')).toContainText('Fix <img src=x> &');
});

test('exporting again updates and adds, and forgets a deleted replay', () => {
  const { add, folder, replays, links } = newSite();
  add('d3e0');
  const [first] = replays();
  add('f1c7');
  add('d3e0', '-t', 'Renamed');
  expect(decodedReplay(join(folder, first))).toContain('Renamed');
  expect(links()).toHaveLength(2);
  expect(links()).toEqual(replays());
  rmSync(join(folder, first));
  add('f1c7');
  expect(links()).toHaveLength(1);
});

test('an encrypted session takes the place of its plain replay, and the index says nothing of it', () => {
  const { add, index, replays } = newSite();
  const facts = /Takeover|shop-api|d3e0a7c1|Claude|20\d\d-\d\d/;
  add('d3e0', '-t', 'Takeover');
  const before = replays();
  expect(readFileSync(index, 'utf8')).toMatch(facts);
  expect(add('d3e0', '-t', 'Takeover', '--encrypt').status).toBe(0);
  expect(replays()).toEqual(before);
  expect(readFileSync(index, 'utf8') + replays()).not.toMatch(facts);
  expect(add('d3e0', '--decrypt').stderr).toContain('was encrypted, and no longer is');
});

test('a commented or foreign file stays and is named, while the other sessions go on', () => {
  const { add, folder, replays, links } = newSite();
  add('d3e0');
  const path = join(folder, replays()[0]);
  const commented = readFileSync(path, 'utf8').replace('<title>', '<meta name="vibe-replay-comments" content="1">$&');
  for (const content of [commented, 'mine']) {
    writeFileSync(path, content);
    const { status, stderr } = add('d3e0', 'f1c7');
    expect(status).toBe(1);
    expect(stderr).toMatch(/Session d3e0\S+ was not written/);
    expect(readFileSync(path, 'utf8')).toBe(content);
    expect(links()).toHaveLength(2);
  }
});

test("a folder with someone's own index.html is left alone", () => {
  const folder = scratch({ 'index.html': 'mine' });
  expect(newSite().add('d3e0', '-o', folder).status).toBe(1);
  expect(readdirSync(folder)).toEqual(['index.html']);
  expect(readFileSync(join(folder, 'index.html'), 'utf8')).toBe('mine');
});

for (const sandbox of ['', 'sandbox="allow-scripts"']) {
  test(`a replay works in an iframe ${sandbox}`, async ({ page }) => {
    const replay = readFileSync(replayOf('d3e0'));
    const outer = `<iframe src="/replay.html#step=20" ${sandbox} width="1200" height="700"></iframe>`;
    const server = createServer((request, response) =>
      response.setHeader('content-type', 'text/html').end(request.url === '/' ? outer : replay),
    ).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    try {
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
      const frame = page.frameLocator('iframe');
      await expect(frame.locator('[aria-current=step]')).toHaveAccessibleName('Step 20');
      await expect(frame.locator('.syntax-keyword').first()).toBeVisible();
      await frame.getByRole('banner').getByText('Overview').click();
      await expect(frame.getByRole('region', { name: 'Asked' })).toBeVisible();
      expect(errors).toEqual([]);
    } finally {
      server.close().closeAllConnections();
    }
  });
}
