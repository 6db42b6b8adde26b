import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { assistant, tool, user } from '../packages/discovery/src/testing.ts';
import { edgeFile } from './command.ts';
import { replayOf, step, test } from './page.ts';

for (const name of ['script-tags', 'html-comment', 'angle-brackets', 'styled-html', 'script-link', 'remote-image']) {
  test(`${name} is shown as it was typed, and nothing runs`, async ({ page, open }) => {
    const typed = JSON.parse(readFileSync(edgeFile(name), 'utf8').split('\n')[0]).message.content.replace(
      'FIRSTPROMPT',
      '',
    );
    await open(replayOf(edgeFile(name)), '#step=2');
    for (const number of [1, 2, 3]) await expect(step(page, number)).toContainText(typed, { useInnerText: true });
    await expect(page.getByRole('main').locator('img, script, form, b, style, [href^=java]')).toHaveCount(0);
    expect(await page.evaluate('window.__ran')).toBeUndefined();
  });
}

test('a remote image is a link', async ({ page, open }) => {
  await open(replayOf(edgeFile('remote-image')));
  await expect(step(page, 1).getByRole('link', { name: /chart/ })).toHaveAttribute(
    'href',
    'http://127.0.0.1:18765/md.png',
  );
});

test('terminal colours are colours in output and dropped from prose', async ({ page, open }) => {
  await open(replayOf(edgeFile('ansi-and-cjk')), '#step=2');
  await expect(step(page, 2).getByText('FAIL', { exact: true })).toHaveCSS('color', 'rgb(185, 43, 39)');
  await expect(step(page, 3)).toContainText('LASTREPLY FAIL 日本語 🙂');
  expect(await page.locator('#app').textContent()).not.toMatch(/\x1b|\[31m/);
});

test('Markdown is rendered without losing what only looks like it', async ({ page, open }) => {
  const literal = [
    '__init__.py in ~/a and ~/b',
    'C:\\app\\.env',
    '[x](javascript:alert(1))',
    '[ref]: https://example.com',
    "$& $' &amp; &#9;",
    '*.js and *.ts',
  ];
  const table = '| a |\n|---|\n| 1 | EXTRA |';
  await open(
    replayOf([
      user('a'),
      assistant(['**bold** `code`', '- item', '| h |\n|---|\n| cell |', ...literal, table].join('\n\n')),
    ]),
  );
  const reply = step(page, 2);
  await expect(reply.locator('strong, code, li, td')).toHaveText(['bold', 'code', 'item', 'cell']);
  for (const text of [...literal, 'EXTRA']) await expect(reply).toContainText(text);
});

test('a link to a local file shows its name, and its path on hover', async ({ page, open }) => {
  await open(replayOf([user('a'), assistant('See [cart.js](/srv/shop/cart.js#L3) now')]));
  await expect(step(page, 2)).toContainText('See cart.js now');
  await expect(step(page, 2).getByTitle('/srv/shop/cart.js#L3')).toBeVisible();
});

test('a prompt keeps every character and number that was typed', async ({ page, open }) => {
  const typed =
    'a*b + c*d, rm -rf *foo*\n- old\n+ new\n\n1. yes\n3. no\n\n    indented\n# not a heading\n\n[a]: b\n[a]: c';
  await open(replayOf([user(typed), assistant('1. yes\n3. no, `npm test` now')]));
  await expect.poll(() => step(page, 1).textContent()).toContain(typed);
  await expect(step(page, 2).getByRole('listitem').last()).toHaveAttribute('value', '3');
  await page.getByRole('searchbox').fill('npm test now');
  await expect(page.getByRole('search')).toContainText('1 of 1');
});

test('search visits far-apart matches in one output, and leaves the reader there', async ({ page, open }) => {
  const filler = 'filler\n'.repeat(4000);
  await open(
    replayOf([user('a'), tool('Bash', { command: 'x' }, `${filler}needle one\n${filler}needle two\n${filler}`)]),
  );
  await page.getByRole('searchbox').fill('needle');
  await expect(page.getByText('needle one', { exact: true })).toBeInViewport();
  await page.keyboard.press('Enter');
  await expect(page.getByText('needle two', { exact: true })).toBeInViewport();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('button', { name: 'Show less' })).toBeVisible();
  await expect(page.getByText('needle two', { exact: true })).toBeInViewport();
});

test('code is coloured', async ({ page, open }) => {
  await open(replayOf([user('a'), assistant('```python\ndef total(): return "x"\n```')]));
  await expect(page.locator('.syntax-keyword').first()).toHaveText('def');
});

test('long output shows its head and tail, then all of it', async ({ page, open }) => {
  const output = Array.from({ length: 60_000 }, (_, index) => `line ${index}.`).join('\n');
  await open(replayOf([user('a'), tool('Bash', { command: 'seq' }, output)]), '#step=2');
  await expect(step(page, 2)).toContainText('line 59999.');
  await expect(step(page, 2)).not.toContainText('line 30000.');
  await page.getByRole('button', { name: 'Show all 60,000 lines' }).click();
  await expect.poll(() => step(page, 2).textContent()).toContain(output);
  expect(await page.locator('*').count()).toBeLessThan(5000);
});

for (const name of ['long-word', 'long-output']) {
  test(`${name} is kept whole and does not widen the page`, async ({ page, open }) => {
    const { content } = JSON.parse(readFileSync(edgeFile(name), 'utf8').split('\n')[2]).message.content[0];
    await open(replayOf(edgeFile(name)), '#step=2');
    await step(page, 2)
      .getByRole('button', { name: /Show all/ })
      .click();
    await expect.poll(() => step(page, 2).textContent()).toContain(content);
    expect(await page.locator('#steps').evaluate((list) => list.scrollWidth - list.clientWidth)).toBe(0);
  });
}

test('a title is text, also for readers without JavaScript', async ({ browser }) => {
  const page = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
  const title = '</title><h2>$& "x"';
  await page.goto(pathToFileURL(replayOf('d3e0', '-t', title)).href);
  await expect(page).toHaveTitle(title);
  await expect(page.getByRole('heading').first()).toHaveText(title);
  await expect(page.getByRole('main')).toContainText('29 calls');
});

test('a file that was cut short says so', async ({ page, open }) => {
  const path = replayOf('d3e0');
  const html = readFileSync(path, 'utf8');
  writeFileSync(path, html.slice(0, html.indexOf('0/index/0') + 40));
  await open(path, '');
  await expect(page.getByRole('alert')).toContainText('cut short');
});
