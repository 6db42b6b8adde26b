import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { removeScratch, scratch, writeFiles } from '../packages/discovery/src/testing.ts';
import { World } from '../packages/history/src/links/testing.ts';
import { expectAccessible } from './accessible.ts';
import { discountsBranch, reviewOf } from './branch.ts';
import { decodedReplay, ROOT, vibeReplay } from './command.ts';
import { downloaded, press, test } from './page.ts';

const region = (page, name) => page.getByRole('region', { name, exact: true });
const chosen = (page) => page.locator('[aria-current=location]');
const lineWith = (page, text) => region(page, 'Diff').locator('.diff-row', { hasText: text });

async function expectChosen(page, text) {
  await expect(chosen(page)).toContainText(text);
  await expect(chosen(page)).toBeInViewport();
}

test('a branch by two assistants and a person is reviewed by keyboard', async ({ page, open }) => {
  await open(reviewOf(discountsBranch()), '');
  await expect(region(page, 'Tasks').getByRole('button', { expanded: true })).toHaveCount(2);
  await expect(region(page, 'Tasks').locator('.task')).toHaveText([
    /Add discount codes.*Claude Code.*only the items/,
    /Expired discount codes.*2 lines of the diff.*Codex/,
  ]);
  await expect(region(page, 'Checks')).toContainText(/12 passed.*No check is known for 1 later commit/);
  await expect(region(page, 'Traced')).toContainText('2 lines from no known session');
  await expectAccessible(page, 'overview');

  const conversation = region(page, 'Conversation');
  await press(page, '2');
  await expect(region(page, 'Diff')).toBeFocused();
  await press(page, 'j', 'j');
  await expectChosen(page, 'const discount =');
  await expect(chosen(page).getByRole('img')).toHaveAccessibleName('Written by task 1');
  await expect(conversation).toContainText(
    /Claude Code wrote it with an edit.*takes a percentage off.*shipping too.*only the items.*never makes delivery cheaper.*const discount =/s,
  );
  await expectAccessible(page, 'changes');
  await press(page, 'ArrowUp');
  await expect(conversation).toContainText(/Removed line 5.*behind line 6/);
  await press(page, 'u');
  await expect(chosen(page).getByRole('img')).toHaveAccessibleName('No known session');
  await expect(conversation).toContainText(/From no known session.*Allow one code an order/);

  await press(page, 'J', 'j', 'j');
  await expectChosen(page, 'lastMoment');
  await expect(conversation).toContainText(/Codex wrote it.*still accepted.*through its last day/s);
  await press(page, 'Enter');
  await expect(conversation).toBeFocused();
  await press(page, 'Tab', 'Enter');
  await expect(page.locator('[aria-current=step]')).toContainText('lastMoment');
  await press(page, '[');
  await expect(page.getByRole('navigation', { name: 'Sessions' })).toContainText('Session 1 of 2');
  await expect(region(page, 'Steps')).toContainText(/left out.*Add discount codes to the cart/s);
  await expect(page.locator('body')).not.toContainText('Zorblax');
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectAccessible(page, 'replay');
  await page.goBack();
  await page.goBack();
  await expectChosen(page, 'lastMoment');
  await page.reload();
  await expectChosen(page, 'lastMoment');
  await expect(conversation).toContainText('through its last day');
  await expectAccessible(page, 'changes, dark');

  await press(page, 'J', 'J', 'J', 'J', 'J');
  await expectChosen(page, 'yarn.lock');
  await expect(region(page, 'Diff').getByRole('heading')).toContainText([
    'renamed from src/price.js',
    'deleted',
    'now executable',
    'binary',
    'generated',
  ]);
  await expect(lineWith(page, 'left-pad')).toHaveCount(0);
  await press(page, 'Enter');
  await expect(lineWith(page, 'left-pad')).toHaveCount(1);
});

test('on a phone the conversation is a sheet, and no way of leaving it loses the place', async ({ page, open }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await open(reviewOf(discountsBranch()), '');
  await expectAccessible(page, 'overview');
  await page.getByRole('link', { name: '2 lines of the diff' }).click();
  await expectChosen(page, 'lastMoment');
  await expectAccessible(page, 'changes');
  const line = lineWith(page, 'Code expired');
  const { y } = await line.boundingBox();
  const sheet = page.getByRole('dialog', { name: 'Line 10 of discounts.js' });
  const expectBack = async () => {
    await expect(sheet).toBeHidden();
    await expectChosen(page, 'Code expired');
    // The address holds the first row on screen, not the pixel.
    await expect.poll(async () => Math.abs((await line.boundingBox()).y - y)).toBeLessThan(60);
  };

  await line.click();
  await expect(sheet).toContainText('through its last day');
  await expectAccessible(page, 'sheet');
  await sheet.getByRole('button', { name: 'Close' }).click();
  await expectBack();
  await press(page, 'Enter');
  await expect(sheet).toBeVisible();
  await page.goBack();
  await expectBack();

  await line.click();
  await sheet.getByRole('link', { name: /in the Replay/ }).click();
  await expect(page.locator('[aria-current=step]')).toContainText('lastMoment');
  await expectAccessible(page, 'replay');
  await page.goBack();
  await expect(sheet).toBeVisible();
  await page.reload();
  await expect(sheet).toContainText('through its last day');
  await press(page, 'Escape');
  await expectBack();
});

test('an encrypted review takes comments and masks into a copy, and keeps paths out of the address', async ({
  page,
  open: _,
}) => {
  const env = { VIBE_REPLAY_PASSPHRASE: 'correct horse battery staple' };
  const unlock = async () => {
    await page.getByLabel('Passphrase').fill(env.VIBE_REPLAY_PASSPHRASE);
    await press(page, 'Enter');
    await expect(region(page, 'Diff')).toBeFocused();
  };
  await page.goto(`${pathToFileURL(reviewOf(discountsBranch(), ['--encrypt'], env))}#changes`);
  await unlock();
  await press(page, 'J', 'j', 'j', 'c');
  await expect(page.getByRole('textbox', { name: /Comment on step/ })).toBeFocused();
  await page.keyboard.type('Whose midnight?');
  await press(page, 'Control+Enter');
  await expect(chosen(page).getByRole('img', { name: 'Has comments' })).toBeVisible();
  await expect(page).toHaveURL(/#changes&nth=1&line=9&/);

  await page.getByRole('button', { name: 'Share' }).click();
  for (const text of ['SPRING25', 'MAX_CODES_PER_ORDER', 'last day']) {
    await page.getByLabel('Text to mask').fill(text);
    await press(page, 'Enter');
  }
  await expect(page.getByRole('dialog')).not.toContainText('Not found');
  const copy = await downloaded(page, page.getByRole('button', { name: 'Save a copy' }));
  await expect(page.getByRole('main')).toContainText(/through its \[masked/);
  await expect(page.getByRole('main')).not.toContainText(/SPRING25|MAX_CODES_PER_ORDER/);
  await expectChosen(page, 'lastMoment');

  expect(decodedReplay(copy)).not.toContain('midnight');
  const { stdout } = vibeReplay(['review', copy, '--format', 'markdown'], { env });
  expect(stdout).toMatch(/WELCOME10[\s\S]*Whose midnight\?/);
  expect(stdout).not.toMatch(/SPRING25|MAX.?_CODES|last day/);
  await page.evaluate('localStorage.clear()');
  await page.goto(`${pathToFileURL(copy)}#changes&nth=1&line=9`);
  await unlock();
  await expect(region(page, 'Conversation')).toContainText('src/discounts.js:9 Whose midnight?');
});

test('with no session, 50,000 lines are drawn a screen at a time, and can be searched', async ({ page, open }) => {
  const world = new World();
  world.commit('Start');
  const lines = Array.from({ length: 50_000 }, (_, index) => `export const row${index + 1} = ${index};\n`);
  writeFiles(world.root, { 'rows.js': lines.join('') });
  world.commit('Add the rows');
  await open(reviewOf(world, ['HEAD']), '');
  await expect(region(page, 'Traced')).toContainText('Looked in ~/');
  await expectAccessible(page, 'overview');
  await press(page, '2');
  await expect(lineWith(page, 'row1 =')).toBeVisible();
  await press(page, '/');
  await page.keyboard.type('ROW43210 ');
  await press(page, 'Enter');
  await expectChosen(page, 'row43210');
  expect(await page.locator('.diff-row').count()).toBeLessThan(100);

  // Virtua holds a jump's row in place while it measures the rows around it, so scroll on as a reader would.
  await expect(async () => {
    await region(page, 'Diff').evaluate((diff) => diff.scrollTo(0, diff.scrollHeight));
    await expect(lineWith(page, 'row50000')).toBeInViewport({ timeout: 500 });
    await expect(page).toHaveURL(/line=43210&top=0,499\d\d/, { timeout: 2000 });
  }).toPass({ timeout: 30_000 });
  await page.reload();
  await expect(lineWith(page, 'row49999')).toBeInViewport();
  await expect(region(page, 'Conversation')).toContainText('Line 43210');
});

test('a published review works from a web server', async ({ page }) => {
  const world = discountsBranch();
  const remote = scratch();
  world.git(['init', '-q', '--bare', remote]);
  world.git(['remote', 'add', 'origin', remote]);
  world.git(['config', 'user.name', 'Sam']);
  world.git(['config', 'user.email', 'sam@example.org']);
  vibeReplay(['publish', reviewOf(world), '--yes'], { home: world.home, cwd: world.root });
  const [file] = world
    .git(['ls-tree', '-r', '--name-only', 'gh-pages'], { cwd: remote })
    .match(/replays\/\w{20}\.html/);
  const html = world.git(['show', `gh-pages:${file}`], { cwd: remote });
  const server = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(html));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await page.goto(`http://127.0.0.1:${server.address().port}/#file=src/discounts.js&line=9`);
    await expectChosen(page, 'lastMoment');
    await expect(region(page, 'Conversation')).toContainText('through its last day');
  } finally {
    server.close();
    removeScratch();
  }
});

test('an ordinary replay has none of the review’s code or styles', () => {
  const marks = /no known session|review\/diff|\.diff-row|Find in the diff/i;
  expect(readFileSync(join(ROOT, 'dist', 'review.html'), 'utf8')).toMatch(marks);
  expect(readFileSync(join(ROOT, 'dist', 'viewer.html'), 'utf8')).not.toMatch(marks);
});
