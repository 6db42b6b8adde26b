import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { tool, user } from '../packages/discovery/src/testing.ts';
import { FILE_COUNT, manyFiles } from './many-files.ts';
import { downloaded, replayOf, test } from './page.ts';

const created = tool('Write', { file_path: '/srv/app/a.js', content: 'a\n' }, 'File created successfully');
const patchButton = (page) => page.getByRole('button', { name: 'Patch', exact: true });

test('the page and the patch name the files that the patch lacks', async ({ page, open }) => {
  await open(replayOf([user('Go'), created, tool('Bash', { command: 'sed -i s/a/b/ b.js' })]), '#changes');
  await expect(page.locator('.patch-notes')).toContainText(/lacks 1 of 2 changed files.*by a command.*b\.js/);
  expect(readFileSync(await downloaded(page, patchButton(page)), 'utf8')).toMatch(/^# Not in this patch.*\n# +"b\.js"/);
});

test('hundreds of files share parts, and each is shown and patched as itself', async ({ page, open }) => {
  await open(replayOf(manyFiles), '#changes');
  await page.evaluate(() => location.assign('#file=/srv/app/m500.js'));
  const rows = page.locator('.change-row', { hasText: /m50[01]\.js|number\(50[01]\)/ });
  await expect(rows).toContainText(['m500.js', 'number(500)', 'm501.js', 'number(501)']);
  expect(await page.locator('[data-part]').count()).toBeLessThan(FILE_COUNT / 2);
  const patch = readFileSync(await downloaded(page, patchButton(page)), 'utf8');
  expect(new Set(patch.match(/^\+number\(\d+\)/gm)).size).toBe(FILE_COUNT);
});

for (const [command, reason] of [
  ['rm a.js', 'every file ended as it began'],
  ['sed -i s/a/b/ a.js', 'Changed by a command'],
]) {
  test(`after ${command} there is no patch, and the page says why`, async ({ page, open }) => {
    await open(replayOf([user('Go'), created, tool('Bash', { command })]), '#changes');
    await expect(page.locator('.patch-notes')).toContainText(reason);
    await expect(patchButton(page)).toHaveCount(0);
  });
}
