import { expect } from '@playwright/test';
import { assistant, tool, user } from '../packages/discovery/src/testing.ts';
import { edgeFile } from './command.ts';
import { expectCurrent, press, replayOf, step, test } from './page.ts';

const longSession = Array.from({ length: 3000 }, (_, turn) => [
  user(`Prompt ${turn}`),
  ...tool('Bash', { command: `run ${turn}` }, `${'filler\n'.repeat(60)}needle-${turn}-end\n${'filler\n'.repeat(60)}`),
  assistant(`Reply ${turn}`),
]);

test('each kind of call folds to a line that says what it did', async ({ page, open }) => {
  await page.setViewportSize({ width: 1280, height: 2400 });
  await open(replayOf('d3e0'));
  const line = (name) => page.getByRole('button', { name }).first();
  await expect(line(/Read 3 files, 2 searches/)).toHaveAttribute('aria-expanded', 'false');
  await expect(line(/npm test Failed 1 failed, 4 passed/)).toHaveAttribute('aria-expanded', 'true');
  await expect(line(/Done: Add the discount module 1 of 3/)).toBeVisible();
  await line(/Edit src ?\/cart.js \+5 −3/).click();
  await expect(page.locator('.line.added .changed').first()).toBeVisible();
});

test('plans, questions, web results and MCP calls open', async ({ page, open }) => {
  await open(replayOf('71a9'), '#step=6');
  await expect(page.getByRole('button', { name: /Plan Gift cards Approved/ })).toBeVisible();
  await expect(step(page, 6).getByRole('listitem')).toHaveText([/Chosen: Never/, /After a year/]);
  const search = tool('WebSearch', { query: 'q' }, 'Links: [{"title":"Docs","url":"https://example.com/"}]\n\nFound');
  await open(replayOf([user('a'), search, tool('mcp__db__query', { sql: 'select 1' }, '{"rows":1}')]), '#step=2');
  await expect(page.getByRole('link', { name: 'Docs' })).toBeVisible();
  await page.getByRole('button', { name: 'db: query select 1' }).click();
  await expect(step(page, 3)).toContainText('{"rows":1}');
});

test('images are shown from the file itself', async ({ page, open }) => {
  await open(replayOf('e4d9'), '#step=12');
  await expect(step(page, 12).getByRole('img')).toHaveJSProperty('naturalWidth', 160);
});

test('an abandoned turn is folded and marked', async ({ page, open }) => {
  await open(replayOf(edgeFile('rewind-and-rejection')));
  await expect(page.getByRole('button', { name: /rejected.js Not applied/ })).toBeVisible();
  await expect(page.getByText('ABANDONED use redis')).toHaveCount(0);
  await page.getByRole('button', { name: /Abandoned branch/ }).click();
  await expect(step(page, '3.1')).toContainText('ABANDONED use redis');
});

test('a link to a nested step opens the sub-agent around it', async ({ page, open }) => {
  await open(replayOf('5ab6'), '#step=3.2');
  await expectCurrent(page, '3.2');
  await expect(page.getByRole('button', { name: /Audit money handling 2 calls, \$0.09/ })).toHaveAttribute(
    'aria-expanded',
    'true',
  );
  await expect(page.getByRole('article', { name: 'End of step 3' })).toContainText('No unrounded division');
});

test('keys move by step, turn and trouble, and the address follows', async ({ page, open, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await open(replayOf('d3e0'));
  await press(page, 'j', 'Enter');
  await expect(step(page, 2).getByRole('button', { name: 'Thinking' })).toHaveAttribute('aria-expanded', 'true');
  await press(page, 'J');
  await expectCurrent(page, 10);
  await press(page, 't', 'y');
  await expect(step(page, 24)).toBeInViewport();
  await expect(page).toHaveURL(/#step=24$/);
  await expect.poll(() => page.evaluate('navigator.clipboard.readText()')).toMatch(/replay.html#step=24$/);
  await press(page, 'End', 'k');
  await expectCurrent(page, 47);
  await press(page, '?');
  await expect(page.getByRole('dialog', { name: 'Keys' })).toBeVisible();
  await press(page, 'Escape', 'Home');
  await expect(page.getByRole('region', { name: 'Steps' })).toBeFocused();
  await expect(step(page, 1)).toBeInViewport();
});

test('nothing plays or hides until asked; then steps appear, and scrolling stops the following', async ({
  page,
  open,
}) => {
  await page.clock.install();
  await open(replayOf('d3e0'));
  await page.clock.pauseAt(Date.now() + 60_000);
  await expectCurrent(page, 1);
  await expect(step(page, 9)).toBeVisible();
  await press(page, ' ');
  await expect(step(page, 9)).toHaveCount(0);
  await page.clock.runFor(2000);
  await expect(step(page, 2)).toBeVisible();
  await press(page, '+');
  await expect(page.getByRole('combobox', { name: 'Speed' })).toHaveValue('2');
  await page.getByRole('region', { name: 'Steps' }).dispatchEvent('wheel');
  await expect(page.getByRole('button', { name: 'Follow playback' })).toBeVisible();
  await page.clock.runFor(100_000);
  await expect(page.getByRole('slider')).toHaveAttribute('aria-valuetext', 'Step 48 of 48');
  await expect(page.getByRole('button', { name: 'Play', exact: true })).toBeVisible();
});

test('a long session renders only what is on screen, and any step is one jump away', async ({ page, open }) => {
  await open(replayOf(longSession), '#step=7501');
  await expect(step(page, 7501)).toContainText('Prompt 2500');
  await expect(step(page, 7501)).toBeInViewport();
  await page.getByRole('slider').fill('3001');
  await expect(step(page, 3001)).toBeInViewport();
  await expect(
    page.getByRole('navigation', { name: 'Tasks' }).getByRole('button', { name: /Prompt 1000/ }),
  ).toBeInViewport();
  expect(await page.locator('#app *').count()).toBeLessThan(1500);
});

test('search reaches text in a fold, in the hidden middle of an output, in a later chunk', async ({ page, open }) => {
  await open(replayOf(longSession));
  await press(page, '/');
  await page.keyboard.type('NEEDLE-2900-');
  await expect(page.getByRole('search')).toContainText('1 of 1');
  await expect(step(page, 8702).getByText('needle-2900-end', { exact: true })).toBeInViewport();
  await page.getByRole('searchbox').fill('(no such');
  await expect(page.getByRole('search')).toContainText('No match');
  await press(page, 'Escape');
  await expect(page.getByRole('region', { name: 'Steps' })).toBeFocused();
});

test('the theme follows the system, with a switch', async ({ page, open }) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await open(replayOf('b8e2'));
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(21, 23, 26)');
  await page.getByRole('button', { name: 'Switch theme' }).click();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(255, 255, 255)');
});

test('a file with two sessions switches between them', async ({ page, open }) => {
  await open(replayOf('d3e0', 'b8e2'));
  await page.getByRole('combobox', { name: 'Session' }).selectOption('1');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Summer sale naming');
  await expect(step(page, 1)).toContainText('Suggest a name');
});
