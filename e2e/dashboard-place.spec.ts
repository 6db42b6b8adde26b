import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { assistant, scratch, user, writeFiles } from '../packages/discovery/src/testing.ts';
import { press } from './page.ts';
import { runningSession, test } from './served.ts';

const turn = (name) => [user(`Question ${name}`), assistant(`Answer ${name}`)];
const idOf = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;
const titles = (page) => page.getByRole('main').getByRole('heading', { level: 2 });

for (const width of [1280, 390]) {
  test.describe(`at ${width} px`, () => {
    test.use({ viewport: { width, height: 800 } });
    const showFilters = (page) => width < 720 && page.getByRole('button', { name: 'Filters' }).click();

    test('typing in a menu chooses in it, and a parent folder has only its own sessions', async ({ page, serve }) => {
      const home = scratch();
      runningSession(home, turn('parent'), idOf(1), { cwd: '/srv/2jk' });
      runningSession(home, turn('child'), idOf(2), { cwd: '/srv/2jk/app' });
      await page.goto((await serve(home)).address);
      await showFilters(page);
      const menu = page.getByRole('combobox', { name: 'Project' });
      await expect(menu).toContainText('2jk (1)');
      await menu.pressSequentially('2jk');
      await expect(titles(page)).toHaveText(['Question parent']);
      await expect(titles(page)).toBeInViewport();
      await expect(menu).toBeFocused();
    });

    test('a list that arrives late leaves the focus in the search field', async ({ page, serve }) => {
      const home = scratch();
      runningSession(home, turn('one'));
      await page.goto((await serve(home)).address);
      await page.getByRole('link', { name: 'Question one' }).click();
      let release = () => {};
      const released = new Promise((resolve) => {
        release = resolve;
      });
      await page.route('**/api/sessions?*', (route) => released.then(() => route.continue()));
      await page.getByRole('link', { name: 'Back to the dashboard' }).click();
      await page.getByRole('searchbox', { name: 'Search every session' }).click();
      release();
      await expect(titles(page)).toBeInViewport();
      await expect(page.getByRole('searchbox')).toBeFocused();
    });

    test('more hits appear where the button was, also those of a session that is listed', async ({ page, serve }) => {
      const home = scratch();
      const hits = Array.from({ length: 80 }, (_, at) => [user(`Feed marmot ${at}`), assistant('Done')]);
      runningSession(home, hits);
      await page.goto((await serve(home)).at('/', { q: 'marmot' }));
      const more = page.getByRole('button', { name: 'Show more hits' });
      await more.click();
      await expect(page.getByRole('status').first()).toHaveText('80 hits in 1 session');
      await expect(page.locator('.entry').nth(1).locator('.hit').first()).toBeInViewport();
      await expect(titles(page).nth(1).getByRole('link')).toBeFocused();
      await expect(more).toBeHidden();
    });

    test('a fault and a warning go with their causes', async ({ page, serve }) => {
      const home = scratch();
      const damaged = '.pi/agent/sessions/p/b.jsonl';
      runningSession(writeFiles(home, { [damaged]: ['{"type":"sess'] }), turn('one'));
      await page.goto((await serve(home)).at('/', { since: 'whenever' }));
      await expect(page.getByRole('alert')).toBeInViewport();
      await page.getByLabel('Since').fill('2020-01-01');
      await expect(page.getByRole('alert')).toBeHidden();
      await press(page, 'Enter');
      await expect(titles(page)).toBeInViewport();
      await expect(page.getByText('1 warning')).toBeInViewport();
      rmSync(join(home, damaged));
      await expect(page.getByText('1 warning')).toBeHidden();
    });

    test('a request that failed is made again when the server is heard from', async ({ page, serve }) => {
      const home = scratch();
      runningSession(home, turn('one'));
      await page.goto((await serve(home)).address);
      await expect(page.getByRole('button', { name: /^Quality/ })).toBeVisible();
      await page.route('**/api/search?*', (route) => route.abort(), { times: 1 });
      await page.getByRole('searchbox').fill('answer');
      await expect(page.getByRole('heading', { name: 'This cannot be shown' })).toBeInViewport();
      // A tab that comes to the front connects again.
      await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
      await expect(page.getByRole('link', { name: /^Step 2/ })).toBeInViewport();
    });
  });
}
