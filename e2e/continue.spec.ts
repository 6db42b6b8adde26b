import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { assistant, tool, user } from '../packages/discovery/src/testing.ts';
import { vibeReplay } from './command.ts';
import { downloaded, expectCurrent, press, replayOf, step, test } from './page.ts';

const SESSION = [
  user('Bill the customer Zorblax for March'),
  tool('Write', { file_path: '/srv/app/bill.js', content: 'bill();\n' }, 'File created successfully'),
  assistant('Zorblax is billed. Shall I send the invoice too?'),
  user('Now add the late fee for April'),
  assistant('The fee is added.'),
];

const dialog = (page) => page.getByRole('dialog', { name: 'Continue from here' });
const button = (page, name) => page.getByRole('button', { name, exact: true });
const commandIn = (page) => dialog(page).locator('code').textContent();
const run = (command) => vibeReplay(command.split(' ').slice(1));

async function copiedBrief(page) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await button(page, 'Copy the brief').click();
  await expect(dialog(page).getByText('Copied')).toBeVisible();
  return page.evaluate(() => navigator.clipboard.readText());
}

test('it offers a command for each target, and the brief that the command writes', async ({ page, open }) => {
  const path = replayOf(SESSION);
  await open(path, '#step=3');
  await press(page, 'r');
  const targets = /Choose from (.*)\./
    .exec(vibeReplay(['export', path, '--install', '--to', 'none']).stderr)[1]
    .split(', ');
  const choices = dialog(page).getByRole('group', { name: 'Assistant' }).getByRole('button');
  await expect(choices).toHaveCount(targets.length);
  for (const [index, id] of targets.entries()) {
    await choices.nth(index).click();
    expect(await commandIn(page)).toBe(`vibe-replay export ${path} --cwd . --steps 1-3 --install --to ${id}`);
  }
  await button(page, 'Codex').click();
  expect(run(await commandIn(page)).stdout).toContain('codex resume');

  const brief = await copiedBrief(page);
  expect(brief).toContain('question has no answer (step 3)');
  expect(brief).toBe(vibeReplay(['export', path, '--steps', '1-3', '--format', 'brief']).stdout);
  await expect(dialog(page)).toContainText('To get vibe-replay');
  await expect(dialog(page)).not.toContainText(/npx|https?:/);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test('the brief has the page’s comments and masks, as has that of the saved copy', async ({ page, open }) => {
  await open(replayOf(SESSION), '#step=2');
  await press(page, 'c');
  await page.keyboard.type('Zorblax pays in cents');
  await page.getByLabel('Your name').fill('Reviewer');
  await press(page, 'Enter');
  await button(page, 'Share').click();
  await page.getByLabel('Text to mask').fill('Zorblax');
  await press(page, 'Enter', 'Escape');
  await expect(step(page, 3)).toContainText('[masked:secret] is billed');

  await step(page, 1).click();
  await press(page, 'r');
  await expect(dialog(page)).toContainText('It leaves out 1 comment on later steps');
  await press(page, 'Escape');
  await step(page, 3).click();
  await press(page, 'r');
  const comment = /On step 2, the change to "[^"]*bill.js", "Reviewer" wrote:\n> \[masked:secret\] pays in cents/;
  const brief = await copiedBrief(page);
  expect(brief).toMatch(comment);
  expect(brief).not.toMatch(/Zorblax|late fee/);
  const copy = await downloaded(page, button(page, 'Save a copy'));
  expect(vibeReplay(['export', copy, '--format', 'brief']).stdout).toMatch(comment);
});

test('on a step that was left out, it goes on from the last one before that', async ({ page, open }) => {
  await open(replayOf(SESSION, '--steps', '2,5'), '#step=3');
  await press(page, 'r');
  await expect(dialog(page)).toContainText('Step 3 was left out. This hands over the session up to step 2');
  expect(run(await commandIn(page)).stdout).toContain('claude --resume');
  await press(page, 'Escape', 'Home');
  await expectCurrent(page, 1);
  await press(page, 'r');
  await expect(dialog(page)).toContainText('No step comes before it');
});

test('on an abandoned branch, it goes on from where that began', async ({ page, open }) => {
  const [asked, answered] = [user('Bill the customer'), assistant('Billed.')];
  const again = (text) => ({ ...user(text), parentUuid: 'fork' });
  const records = [asked, { ...answered, uuid: 'fork' }, again('A false start'), assistant('Dropped'), again('Go on')];
  await open(replayOf([...records, assistant('Done.')]), '#step=3.2');
  await press(page, 'r');
  await expect(dialog(page)).toContainText('Step 3.2 was abandoned. This hands over the session up to step 2');
  expect(await copiedBrief(page)).not.toContain('false start');
});

test('a page on the web is downloaded under the name that the command gives', async ({ page }) => {
  const html = readFileSync(replayOf(SESSION));
  const server = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(html));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await page.goto(`http://127.0.0.1:${server.address().port}/sessions/billing#step=3`);
    await expectCurrent(page, 3);
    await press(page, 'r');
    const copy = await downloaded(page, button(page, 'Save a copy'));
    const command = await commandIn(page);
    expect(command).toContain(`export ./${basename(copy)} `);
    expect(run(command.replace(`./${basename(copy)}`, copy)).stdout).toContain('claude --resume');
  } finally {
    server.close();
  }
});
