import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { assistant, FIXTURES, scratch, tool, user } from '../packages/discovery/src/testing.ts';
import { cleanEnv } from './command.ts';
import { expectCurrent, press, replayOf, step, test } from './page.ts';
import { REWRITES, rewriting } from './rewrites.ts';

/** The client's own backups, which say what each file held before and after the session. */
const backup = (name) =>
  readFileSync(join(FIXTURES, 'claude-code', 'file-history', 'd3e0a7c1-5b42-4f6e-9a18-2c7b90e4f001', name), 'utf8');
const BEFORE = {
  'README.md': backup('99e0c406819f5b6c@v1'),
  'src/cart.js': backup('eb62dd4f3751fd53@v1'),
  'src/checkout.js': backup('2999cd97128f41fb@v1'),
};
const AFTER = {
  'README.md': backup('702323124ab2444a@v2'),
  'src/cart.js': backup('707795a565d3f978@v2'),
  'src/checkout.js': backup('b99a8f04d281db43@v2'),
  'src/discounts.js': backup('47d4993f3d4ddc96@v3'),
  'test/checkout.test.js': backup('05ca95df89896cb2@v2'),
  'test/discounts.test.js': backup('8ead1c4ecd9d5993@v2'),
};

const MOST_TABS = 40;

const region = (page, name) => page.getByRole('region', { name, exact: true });
const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const link = (scope, name) => scope.getByRole('link', { name, exact: true });

async function tabTo(target, key = 'Tab') {
  await expect(target).toBeVisible();
  const isFocused = () => target.evaluate((element) => element === document.activeElement);
  for (let tabs = 0; tabs < MOST_TABS && !(await isFocused()); tabs++) await press(target.page(), key);
  await expect(target).toBeFocused();
}

async function activate(target, key = 'Tab') {
  await tabTo(target, key);
  await press(target.page(), 'Enter');
}

async function expectArrival(page, number, text) {
  await expectCurrent(page, number);
  await expect(step(page, number)).toBeInViewport();
  await expect(step(page, number)).toContainText(text);
  await expect(region(page, 'Steps')).toBeFocused();
}

async function downloadFrom(target) {
  const [download] = await Promise.all([target.page().waitForEvent('download'), target.click()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };
}

test.describe('by keyboard alone', () => {
  test('the first screen says what was asked, how the tests ended and what it cost', async ({ page, open }) => {
    await open(replayOf('d3e0'), '');
    await expect(page.getByRole('main', { name: 'Overview' })).toBeFocused();
    await expect(region(page, 'Asked').getByText('How does checkout work out the order total?')).toBeInViewport();
    await expect(region(page, 'Checks').getByText('7 passed')).toBeInViewport();
    await expect(region(page, 'Checks')).toContainText('npm test');
    await expect(page.getByText('Estimated cost$0.20')).toBeInViewport();
  });

  test('the last test run and a trouble item lead to their steps', async ({ page, open }) => {
    await open(replayOf('d3e0'), '');
    await activate(region(page, 'Checks').getByRole('link'));
    await expectArrival(page, 38, '7 passed');
    await press(page, '1');
    await activate(link(region(page, 'Trouble'), 'step 24'));
    await expectArrival(page, 24, '1 failed, 4 passed');
  });

  test('a file opens side by side, and a hunk leads to the step that wrote it', async ({ page, open }) => {
    await open(replayOf('d3e0'), '');
    await press(page, '3');
    const files = page.getByRole('navigation', { name: 'Files' });
    await tabTo(files.getByRole('button', { name: /^README.md/ }), 'Shift+Tab');
    await press(page, 'ArrowDown');
    await expect(files.getByRole('button', { name: /^cart.js/ })).toBeFocused();
    await expect(page).toHaveURL(/#file=.*cart.js$/);
    await activate(button(page, 'Side by side'));
    const pair = page.locator('.pair', { hasText: 'export function totals' });
    await expect(pair.locator('.line')).toHaveText([/totals\(items\)/, /totals\(items, code\)/]);
    await expect(pair).toBeInViewport();
    await activate(link(page, 'step 20'));
    await expectArrival(page, 20, 'const due = goods - discount;');
  });

  test('Tab enters the diffs at the file that was moved to', async ({ page, open }) => {
    await open(replayOf('d3e0'), '#changes');
    await expect(link(page, 'step 20')).toBeVisible();
    await press(page, 'j', 'j');
    const heading = region(page, 'Diffs').getByRole('button', { name: /checkout.js/ });
    await expect(heading).toBeInViewport();
    await press(page, 'Tab');
    await expect(heading).toBeFocused();
    await press(page, 'Enter');
    await expect(heading).toHaveAttribute('aria-expanded', 'false');
  });

  test('the figures of a chart and the rows of a table lead to steps', async ({ page, open }) => {
    await open(replayOf('d3e0'), '');
    await press(page, '4');
    const chart = region(page, 'Context size by step');
    await expect(chart).toContainText('From 15.6k to 21.2k tokens');
    await activate(button(chart, 'Show the figures'));
    await activate(link(chart.getByRole('list'), 'step 9'));
    await expectArrival(page, 9, 'Checkout is a thin wrapper');
    await press(page, '4');
    await activate(link(region(page, 'Tools'), 'Bash'));
    await expectArrival(page, 24, '1 failed, 4 passed');
  });

  test('f cycles through conversation, edits, failures and everything', async ({ page, open }) => {
    await page.setViewportSize({ width: 1280, height: 1600 });
    const edit = { file_path: '/srv/app/a.js', old_string: 'one', new_string: 'two' };
    const records = [
      user('Fix it'),
      tool('Bash', { command: 'ls' }, 'a.js'),
      tool('Edit', edit, 'Updated'),
      tool('Bash', { command: 'make' }, 'Exit code 1', { is_error: true }),
      assistant('Not yet'),
    ];
    await open(replayOf(records), '');
    await press(page, '2');
    await expectCurrent(page, 1);
    for (const [filter, steps] of [
      ['Conversation', ['1', '5']],
      ['Edits', ['1', '3']],
      ['Failures', ['1', '4']],
      ['Everything', ['1', '2', '3', '4', '5']],
    ]) {
      await press(page, 'f');
      await expect(button(page, filter)).toHaveAttribute('aria-pressed', 'true');
      await expect(page.locator('.step-number')).toHaveText(steps);
    }
  });

  test('? opens the help sheet in every view, and Esc gives the focus back', async ({ page, open }) => {
    await open(replayOf('d3e0'), '');
    const help = page.getByRole('dialog', { name: 'Keys' });
    for (const [index, name] of ['Overview', 'Steps', 'Diffs', 'Insights'].entries()) {
      const view = page.getByLabel(name, { exact: true });
      await press(page, `${index + 1}`);
      await expect(view).toBeFocused();
      await press(page, '?');
      await expect(help).toContainText('Next filter');
      await press(page, 'Escape');
      await expect(page.locator('dialog')).toHaveCount(0);
      await expect(view).toBeFocused();
    }
  });
});

test.describe('time travel', () => {
  const byStep = (page, file) => button(page.getByRole('group', { name: file }), 'By step').click();

  test('a long file that was rewritten is whole at its last edit, and in the replay', async ({ page, open }) => {
    await open(replayOf(rewriting), '#changes');
    await byStep(page, 'rates.js');
    await page.getByRole('slider', { name: 'Edits of rates.js' }).press('End');
    expect(await downloadFrom(button(page, 'Download'))).toEqual({ name: 'rates.js', text: REWRITES.at(-1) });
    await open(replayOf(rewriting), '#step=13');
    await expect(step(page, 13)).toContainText('rates.js');
  });

  test('with --with-files a file is scrubbed through its edits and downloaded at each', async ({ page, open }) => {
    await open(replayOf('d3e0', '--with-files'), '#changes');
    await byStep(page, 'src/cart.js');
    const slider = page.getByRole('slider', { name: 'Edits of cart.js' });
    const whole = page.getByRole('region', { name: /^The whole of .*cart.js/ });
    const imported = "import { discountFor } from './discounts.js';";
    for (const [key, label, text, added] of [
      ['Home', 'Before the session', BEFORE['src/cart.js'], 0],
      ['ArrowRight', 'Edit 1 of 2, step 19', BEFORE['src/cart.js'].replace('\n', `\n${imported}\n`), 1],
      ['ArrowRight', 'Edit 2 of 2, step 20', AFTER['src/cart.js'], 5],
    ]) {
      await slider.press(key);
      await expect(slider).toHaveAttribute('aria-valuetext', label);
      await expect(whole.locator('.line:not(.removed, .heading)')).toHaveText(text.trimEnd().split('\n'));
      await expect(whole.locator('.line.added')).toHaveCount(added);
      expect(await downloadFrom(button(page, 'Download'))).toEqual({ name: 'cart.js', text });
    }
  });

  test('without it the page steps through hunks, says why, and offers no whole file', async ({ page, open }) => {
    await open(replayOf('d3e0'), '#changes');
    await byStep(page, 'src/cart.js');
    const travel = page.locator('.hunk', { has: page.getByRole('slider') });
    const expectEditOnly = async (label, line) => {
      await expect(travel.getByRole('slider')).toHaveAttribute('aria-valuetext', label);
      await expect(travel.locator('.line.added').first()).toHaveText(line);
      await expect(travel).toContainText(/Only the edit is shown.*--with-files/);
      await expect(travel).not.toContainText('Unknown SKU');
      await expect(travel.getByRole('button', { name: /Download|Copy/ })).toHaveCount(0);
    };
    await expectEditOnly('Edit 2 of 2, step 20', /totals\(items, code\)/);
    await button(travel, 'Earlier edit').click();
    await expectEditOnly('Edit 1 of 2, step 19', /import { discountFor }/);
    await expect(button(travel, 'Earlier edit')).toBeDisabled();
  });

  test('a file stays at its edit after following the step and coming back', async ({ page, open }) => {
    await open(replayOf('d3e0'), '#changes');
    await byStep(page, 'src/cart.js');
    await button(page, 'Earlier edit').click();
    await link(page, 'step 19').click();
    await expectCurrent(page, 19);
    await page.goBack();
    await expect(page.getByRole('slider')).toHaveAttribute('aria-valuetext', 'Edit 1 of 2, step 19');
  });

  test('Back is not undone by an address update that falls due at the same moment', async ({ page, open }) => {
    await open(replayOf('d3e0'), '#changes');
    await byStep(page, 'src/cart.js');
    await link(page, 'step 20').click();
    await expectCurrent(page, 20);
    // Timers now fire after the address has gone back, and before their view is gone.
    await page.evaluate(() => {
      window.setTimeout = (work, delay) => {
        addEventListener('popstate', work, { once: true });
        if (delay === 100) document.body.dataset.updateDue = '';
      };
    });
    await page.keyboard.press('j');
    await expect(page.locator('body[data-update-due]')).toBeAttached();
    await page.goBack();
    await expect(page.getByRole('slider')).toHaveAttribute('aria-valuetext', 'Edit 2 of 2, step 20');
    await expect(page).toHaveURL(/#changes$/);
  });

  test('the patch turns the files as they were into the files as they ended', async ({ page, open }) => {
    await open(replayOf('d3e0'), '#changes');
    const { name, text } = await downloadFrom(button(page, 'Patch'));
    expect(name).toBe('session.patch');
    const cwd = scratch(BEFORE);
    execFileSync('git', ['apply'], { cwd, input: text, env: { ...cleanEnv(scratch()), GIT_CONFIG_NOSYSTEM: '1' } });
    for (const [path, content] of Object.entries(AFTER)) expect(readFileSync(join(cwd, path), 'utf8')).toBe(content);
  });
});

test.describe('printing', () => {
  /** Ctrl+P waits for the whole session, then calls `print`, which here only reports the call. */
  async function print(page) {
    await page.evaluate('window.print = () => { window.printed = true }; null');
    await press(page, 'Control+p');
    // Not waitForFunction: on its second look it uses eval, which the page's content policy forbids.
    await expect.poll(() => page.evaluate('window.printed')).toBe(true);
    await page.emulateMedia({ media: 'print' });
  }

  test('the printout holds the overview, the changes and every step, whatever is on screen', async ({ page, open }) => {
    // The printable width of A4.
    await page.setViewportSize({ width: 718, height: 1000 });
    await open(replayOf('d3e0'));
    await press(page, 'f');
    await print(page);
    await expect(region(page, 'Checks')).toContainText('7 passed');
    const changes = region(page, 'Changes');
    await expect(changes.locator('.file-heading')).toContainText(Object.keys(AFTER));
    await expect(changes.getByRole('heading', { name: /discounts.js.*new/ })).toBeVisible();
    await expect(changes.locator('.line.added')).toHaveCount(67);
    await expect(changes.locator('.line.removed')).toHaveCount(4);
    const steps = page.getByRole('article');
    await expect(steps).toHaveCount(48);
    await expect(steps.first()).toContainText('How does checkout work out the order total?');
    await expect(steps.last()).toContainText('Committed to main');
    await expect(steps.locator('.fold-line', { hasText: '1 failed, 4 passed' }).first()).toBeVisible();
    await expect(page.getByRole('navigation')).toHaveCount(0);
    await page.emulateMedia({ media: 'screen' });
    await expect(region(page, 'Steps')).toBeVisible();
    await expect(page.locator('#printout')).toHaveCount(0);
  });

  test('the browser’s own Print gets many pages, light even from the dark theme', async ({ page, open }) => {
    await open(replayOf('d3e0'), '');
    await button(page, 'Switch theme').click();
    const pages = async () => (await page.pdf()).toString('latin1').match(/\/Type \/Page\b/g).length;
    await expect.poll(pages).toBeGreaterThan(8);
    await page.emulateMedia({ media: 'print' });
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(255, 255, 255)');
    await expect(page.locator('body')).toHaveCSS('color', 'rgb(29, 31, 35)');
  });

  test('a session of several chunks is printed with the middle of every output', async ({ page, open }) => {
    const filler = 'filler\n'.repeat(400);
    const turns = Array.from({ length: 150 }, (_, turn) => [
      user(`Prompt ${turn}`),
      ...tool('Bash', { command: `run ${turn}` }, `${filler}needle-${turn}\n${filler}`),
    ]);
    await open(replayOf(turns), '');
    await print(page);
    await expect(page.locator('#printout article')).toHaveCount(300);
    expect((await page.locator('#printout').innerText()).match(/needle-\d+/g)).toEqual(
      turns.map((_, turn) => `needle-${turn}`),
    );
  });
});
