import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test as base, expect } from '@playwright/test';
import { removeScratch, scratch, transcript } from '../packages/discovery/src/testing.ts';
import { recordedHome, vibeReplay } from './command.ts';

/** Writes a replay of a recorded session, a file, or an array of records. */
export function replayOf(session, ...args) {
  const source = Array.isArray(session) ? join(scratch({ 's.jsonl': transcript(session) }), 's.jsonl') : session;
  const { status, stderr, cwd } = vibeReplay(['export', source, ...args], { home: recordedHome() });
  if (status !== 0) throw new Error(stderr);
  return join(cwd, 'replay.html');
}

/** Every test also fails on a page error, a breach of the content policy, or a request. */
export const test = base.extend({
  open: async ({ page }, use) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => /^(file:.*\.html|blob:|data:)/.test(request.url()) || faults.push(request.url()));
    await use(async (path, hash = '#replay') => {
      await page.goto(pathToFileURL(path).href + hash);
      await expect(page.getByRole('banner')).toBeVisible();
      if (/replay|step/.test(hash)) await expect(page.locator('[aria-current=step]')).not.toHaveText(/^[\d.]*$/);
    });
    removeScratch();
    expect(faults).toEqual([]);
  },
});

export const step = (page, number) => page.getByRole('article', { name: `Step ${number}`, exact: true }).last();
export const expectCurrent = (page, number) =>
  expect(page.locator('[aria-current=step]')).toHaveAccessibleName(`Step ${number}`);

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Clicks a button, and gives the path of the file that it saves. */
export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  const path = join(scratch(), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}
