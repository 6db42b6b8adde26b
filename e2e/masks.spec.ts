import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { assistant, scratch, tool, user } from '../packages/discovery/src/testing.ts';
import { cleanEnv, decodedReplay, exported, vibeReplay } from './command.ts';
import { downloaded, expectCurrent, press, replayOf, step, test } from './page.ts';

const written = (name, content) =>
  tool('Write', { file_path: `/srv/app/${name}`, content }, 'File created successfully', {
    toolUseResult: { type: 'create', filePath: `/srv/app/${name}`, content, structuredPatch: [], originalFile: null },
  });

const SESSION = [
  user('Bill Acme Tools'),
  tool('Bash', { command: 'cat salaries.csv' }, 'a private salary'),
  written('bill.js', 'bill("ACME_TOOLS");\n'),
  written('plain.js', 'plain();\n'),
  assistant('**Acme** Tools is billed'),
];
const NAME = /acme/i;

const button = (page, name) => page.getByRole('button', { name, exact: true });
const textOf = async (page, control) => readFileSync(await downloaded(page, control), 'utf8');

async function type(page, text) {
  await button(page, 'Share').click();
  await page.getByLabel('Text to mask').fill(text);
}

async function mask(page, text) {
  await type(page, text);
  await press(page, 'Enter', 'Escape');
}

test('a mask shows at once in every view, the search and the title, and can be taken back', async ({ page, open }) => {
  await open(replayOf(SESSION), '#step=5');
  await page.getByRole('searchbox').fill('acme');
  await expect(page.getByText('1 of 3')).toBeVisible();
  await mask(page, 'Acme Tools');
  await expect(page).toHaveTitle('Bill [masked:secret]');
  await expect(page.getByText('No match').first()).toBeVisible();
  await page.getByRole('searchbox').press('Escape');
  for (const name of ['Overview', 'Changes', 'Insights', 'Replay']) {
    await page.getByRole('link', { name }).first().click();
    await expect(page.getByRole('main', { name })).toBeVisible();
    await expect(page.locator('#app')).not.toContainText(NAME);
  }
  await button(page, 'Share').click();
  await button(page, 'Do not mask Acme Tools').click();
  await expect(step(page, 5)).toContainText('Acme Tools is billed');
});

test('a mask reaches a downloaded file, the clipboard, print and the command to continue', async ({ page, open }) => {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const original = replayOf(SESSION);
  await open(original, '#changes');
  await mask(page, 'Acme Tools');
  await expect(page.getByRole('note')).toContainText('bill.js');
  await page.getByText('By step').first().click();
  expect(await textOf(page, button(page, 'Download'))).toBe('bill("[masked:secret]");\n');
  await button(page, 'Copy').first().click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('bill("[masked:secret]");\n');

  await page.emulateMedia({ media: 'print' });
  await expect(page.locator('#printout')).toContainText('is billed');
  await expect(page.locator('#printout')).not.toContainText(NAME);
  await page.emulateMedia({ media: 'screen' });

  await page.getByRole('link', { name: 'Replay' }).click();
  await expectCurrent(page, 1);
  await press(page, 'r');
  await expect(page.getByRole('dialog').locator('code')).toContainText('export ./replay-copy.html --cwd');
  const copy = await downloaded(page, button(page, 'Save a copy'));
  expect(copy).toMatch(/replay-copy\.html$/);
  expect(decodedReplay(copy)).not.toMatch(NAME);
});

test('a masked patch names its files, in the view and in a file that git applies', async ({ page, open }) => {
  const more = [written('mail.js', "to('help@kiln-shop.io');\n"), written('acme-tools.js', '1\n')];
  await open(replayOf([...SESSION.slice(3), ...more], '--redact', 'Acme Tools'), '#changes');
  await expect(page.getByRole('note')).toHaveText(/masked in (?=.*mail\.js)(?=.*\[masked:secret\]\.js)(?!.*plain)/);
  const patch = await textOf(page, button(page, 'Patch'));
  const [warning] = patch.split('diff --git');
  expect(warning.match(/(?<=").*(?=")/g).sort()).toEqual(['[masked:secret].js', 'mail.js']);
  const cwd = scratch();
  execFileSync('git', ['apply'], { cwd, input: patch, env: cleanEnv(cwd) });
  expect(readFileSync(join(cwd, 'mail.js'), 'utf8')).toBe("to('[masked:email]');\n");
});

test('a step that is left out goes from the page and the patch at once, and can be put back', async ({
  page,
  open,
}) => {
  await open(replayOf(SESSION), '#step=3');
  await expectCurrent(page, 3);
  await press(page, 'x');
  await expect(step(page, 3)).toContainText('Step 3 was left out');
  await page.getByRole('link', { name: 'Changes' }).click();
  expect(await textOf(page, button(page, 'Patch'))).toMatch(/^diff --git a\/plain\.js(?!.*bill)/s);
  await page.getByRole('link', { name: 'Replay' }).click();
  await button(page, 'Put back in the copy').click();
  await expect(step(page, 3)).toContainText('bill.js');
});

test('masks and the kinds left out apply to every session of the file', async ({ page, open }) => {
  const other = join(scratch(), 'other.json');
  writeFileSync(other, JSON.stringify({ ...exported([replayOf(SESSION)]), id: 'another' }));
  await open(join(vibeReplay(['export', replayOf(SESSION), other]).cwd, 'replay.html'), '#replay');
  await type(page, 'Acme Tools');
  await page.getByRole('checkbox', { name: 'Tool output' }).check();
  expect(decodedReplay(await downloaded(page, button(page, 'Save a copy')))).not.toMatch(/acme|private salary/i);
  await page.getByLabel('Session', { exact: true }).selectOption('1');
  await expect(page).toHaveURL(/session=2/);
  await expect(step(page, 5)).toContainText('is billed');
  await expect(page.locator('#app')).not.toContainText(NAME);
});

test('a click on Save straight after typing masks the name, and Esc discards it', async ({ page, open }) => {
  await open(replayOf(SESSION));
  await type(page, 'billed');
  await press(page, 'Escape');
  await expect(page.getByRole('dialog')).toBeHidden();
  await type(page, 'Acme Tools');
  const copy = decodedReplay(await downloaded(page, button(page, 'Save a copy')));
  expect(copy).toContain('is billed');
  expect(copy).not.toMatch(NAME);
});
