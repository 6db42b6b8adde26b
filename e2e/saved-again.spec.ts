import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { removeScratch } from '../packages/discovery/src/testing.ts';
import { exported, vibeReplay } from './command.ts';

test.afterEach(removeScratch);

test('a replay that a browser saved again reads back, and opens', async ({ page }) => {
  const { cwd } = vibeReplay(['export', '--demo']);
  const original = exported([join(cwd, 'replay.html')]);
  await page.goto(pathToFileURL(join(cwd, 'replay.html')).href);
  await expect(page.getByRole('heading', { level: 1 })).toHaveCount(1);
  await expect(page.locator('main.plain')).toHaveCount(0);
  const dom = await page.evaluate(() => document.documentElement.outerHTML);
  const openChanges = async () => {
    await page
      .getByRole('link', { name: /^Changes/ })
      .first()
      .click();
    await expect(page.locator('.hunk').first()).toBeVisible();
  };
  await openChanges();
  const drawn = await page.locator('#app > *').count();
  const copies = {
    'dom.html': dom,
    'complete.html': `<!DOCTYPE html>\n<!-- saved from url=(0014)about:internet -->\n${dom}`,
    'windows.html': `\uFEFF<!-- saved from url=(0014)about:internet -->\n${dom}`.replaceAll('\n', '\r\n'),
  };
  for (const [name, html] of Object.entries(copies)) {
    const path = join(cwd, name);
    writeFileSync(path, html);
    expect(exported([path])).toEqual(original);
    await page.goto(pathToFileURL(path).href);
    await openChanges();
    await expect(page.locator('#app > *')).toHaveCount(drawn);
  }
});
