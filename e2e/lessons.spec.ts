import { expect } from '@playwright/test';
import { expectAccessible } from './accessible.ts';
import { homeWithLessons, PASSWORD } from './lessons.ts';
import { expectCurrent, step } from './page.ts';
import { test } from './served.ts';

test('lessons lead to their steps, give masked lines, and follow the filters', async ({ page, serve }) => {
  const { address, at } = await serve(homeWithLessons());
  await page.goto(address);
  await page.getByRole('link', { name: 'Lessons' }).click();
  const lessons = page.getByRole('main').getByRole('listitem');
  await expect(lessons).toHaveText([/Permission denied.*<b>.*3\ssessions.*uv run pytest/, /Never mock the database/]);
  await expectAccessible(page, 'lessons');

  await page.getByRole('button', { name: 'Lines for AGENTS.md' }).click();
  await expect(page.getByRole('dialog')).toContainText('`uv run pytest ~/kiln/tests`');
  await expect(page.getByRole('dialog')).not.toContainText(new RegExp(`marisol|${PASSWORD}`));
  await page.keyboard.press('Escape');

  await page.setViewportSize({ width: 360, height: 700 });
  await expectAccessible(page, 'lessons on a phone');
  await lessons.first().getByRole('link', { name: 'Fix at 4' }).first().click();
  await expectCurrent(page, 4);
  await expect(step(page, 4)).toContainText('uv run pytest');

  await page.goto(at('/', { view: 'lessons', source: 'codex' }));
  await expect(page.getByRole('heading', { name: 'No lessons in these sessions' })).toBeVisible();
});
