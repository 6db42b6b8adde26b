import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { assistant, PIXEL, scratch, tool, user } from '../packages/discovery/src/testing.ts';
import { decodedReplay, exported, recordedHome, vibeReplay } from './command.ts';
import { downloaded, expectCurrent, press, replayOf, step, test } from './page.ts';

const picture = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PIXEL } };
const SESSION = [
  user('An early false start'),
  assistant('The reply to the false start'),
  user([{ type: 'text', text: 'Bill the customer Zorblax for March' }, picture]),
  tool('Bash', { command: 'cat salaries.csv' }, 'a private salary'),
  tool('Write', { file_path: '/srv/app/zorblax.js', content: 'bill("ZORBLAX");\n' }, 'File created successfully'),
  assistant('Zorblax is billed. Write to pat@example.org'),
];
const env = { VIBE_REPLAY_PASSPHRASE: 'correct horse café' };

const save = (page) => downloaded(page, page.getByRole('button', { name: 'Save a copy' }));

async function write(page, name, text) {
  await page.keyboard.type(text);
  await page.getByLabel('Your name').fill(name);
  await press(page, 'Enter');
  await expect(page.getByText(text)).toBeVisible();
}

const listComments = (page) => page.getByRole('button', { name: /^\d+ comments?$/ }).click();

async function expectAccessible(page) {
  await page.evaluate(() => Promise.allSettled(document.getAnimations().map((each) => each.finished)));
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}

test('a replay goes from its author to two reviewers and back, without what was removed', async ({ page, open }) => {
  const original = replayOf(SESSION);
  await open(original, '#step=4');
  await press(page, 'x');
  await step(page, 6)
    .getByText('Zorblax')
    .dblclick({ position: { x: 20, y: 12 } });
  await page.getByRole('button', { name: 'Mask everywhere' }).click();
  const panel = page.getByRole('dialog');
  await expect(panel.getByRole('listitem').first()).toHaveText('Zorblaxsteps 3, 5, 6');
  await panel.getByText('Already masked in 1 place').click();
  await expect(panel.getByText('Write to [masked:email]')).toBeVisible();
  await panel.getByRole('combobox', { name: 'Steps' }).fill('3-');
  await panel.getByRole('checkbox', { name: 'Attachment 1' }).check();
  await expect(panel.getByRole('status')).toHaveText('3 steps, 1 whole file');
  await expectAccessible(page);
  const shared = await save(page);

  await open(shared, '#step=5');
  await expect(step(page, 1)).toContainText('Steps 1–2 were left out');
  await expect(step(page, 4)).toContainText('Step 4 was left out');
  await expect(page).toHaveTitle('Bill the customer [masked:secret] for March');
  await press(page, 'c');
  await write(page, 'Ann', 'Why <b>this</b> file?');
  await page.reload();
  await expect(step(page, 5)).toContainText('Why <b>this</b> file?');
  await expectAccessible(page);
  await listComments(page);
  await expectAccessible(page);
  const fromAnn = await save(page);

  await page.evaluate(() => localStorage.clear());
  await open(fromAnn, '#step=5');
  await page.getByRole('button', { name: 'Reply' }).click();
  await write(page, 'Bo', 'It is the entry point');
  await listComments(page);
  const fromBo = await save(page);

  await page.evaluate(() => localStorage.clear());
  await open(shared, '#step=6');
  await press(page, 'c');
  await write(page, 'Cy', 'Looks right');
  await listComments(page);
  const fromCy = await save(page);

  await page.evaluate(() => localStorage.clear());
  const merged = join(vibeReplay(['export', fromAnn, fromBo, fromCy]).cwd, 'replay.html');
  await open(merged, '#overview');
  await listComments(page);
  await expect(page.locator('.thread')).toHaveText([/Ann.*this.*Bo.*entry point.*step 5/, /Cy.*Looks right.*step 6/]);
  await page.getByRole('dialog').getByRole('link', { name: 'step 6' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expectCurrent(page, 6);

  for (const removed of ['zorblax', 'false start', 'salar', PIXEL.toLowerCase()]) {
    expect(decodedReplay(original).toLowerCase()).toContain(removed);
    for (const path of [shared, fromAnn, fromBo, fromCy, merged])
      expect(decodedReplay(path).toLowerCase().includes(removed)).toBe(false);
  }
});

test('a range that makes no sense is explained, and cannot be saved', async ({ page, open }) => {
  await open(replayOf(SESSION));
  await page.getByRole('button', { name: 'Share' }).click();
  for (const [range, message] of [
    ['5-2', /as numbers/],
    ['40-50', /ends at step 6/],
  ]) {
    await page.getByRole('combobox', { name: 'Steps' }).fill(range);
    await expect(page.getByRole('dialog').getByRole('status')).toHaveText(message);
    await expect(page.getByRole('button', { name: 'Save a copy' })).toBeDisabled();
  }
  await press(page, 'Escape');
  await expect(page.getByRole('alert')).toHaveText(/No step is left out.*ends at step 6/);
});

test('a copy saved with no choice made is the same session', async ({ page, open }) => {
  const original = replayOf('d3e0', '--with-files');
  await open(original);
  await page.getByRole('button', { name: 'Share' }).click();
  expect(exported([await save(page), '--with-files'])).toEqual(exported([original, '--with-files']));
});

test('a draft stays out of an excerpt that lacks its step, and unsent text survives a reload', async ({
  page,
  open,
}) => {
  await open(replayOf('d3e0'), '#step=1');
  await press(page, 'c');
  await write(page, 'Ann', 'A private remark');
  await open(replayOf('d3e0', '--turns', '2'), '#step=10');
  await press(page, 'c');
  await page.keyboard.type('Half a thought');
  await page.reload();
  await expectCurrent(page, 10);
  await press(page, 'c');
  await expect(page.getByLabel('Comment on step 10')).toHaveValue('Half a thought');
  await press(page, 'Control+Enter');
  await listComments(page);
  expect(exported([await save(page)]).comments.map(({ text }) => text)).toEqual(['Half a thought']);
});

const encrypted = () =>
  join(vibeReplay(['export', 'd3e0', '--encrypt'], { home: recordedHome(), env }).cwd, 'replay.html');

async function unlock(page, passphrase = env.VIBE_REPLAY_PASSPHRASE) {
  await page.getByLabel('Passphrase').fill(passphrase);
  await press(page, 'Enter');
}

const partsIn = (path) =>
  [...readFileSync(path, 'utf8').matchAll(/data-part="(\d+)">([^<]*)</g)].map((match) => match[2]);

test('an encrypted replay opens only with its passphrase, and its drafts and copies stay encrypted', async ({
  page,
}) => {
  const original = encrypted();
  await page.goto(`file://${original}#step=3`);
  await unlock(page, 'wrong horse');
  await expect(page.getByRole('alert')).toHaveText('That is not the passphrase.');
  await expectAccessible(page);
  await unlock(page, env.VIBE_REPLAY_PASSPHRASE.normalize('NFD'));
  await expectCurrent(page, 3);
  await press(page, 'c');
  await write(page, 'Ann', 'A confidential remark');
  await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(1);
  const [[key, draft]] = await page.evaluate(() => Object.entries(localStorage));
  expect(key + draft + atob(draft)).not.toMatch(/confidential|d3e0a7c1/);
  await page.reload();
  await unlock(page);
  await listComments(page);
  const copy = await save(page);
  await page.getByRole('link', { name: 'Overview' }).click();
  await page.getByRole('link', { name: /cart\.js/ }).click();
  await expect(page).toHaveURL(/#changes$/);

  for (const path of [original, copy]) {
    expect(
      readFileSync(path, 'utf8').match(
        /discount|shop-api|d3e0a7c1|confidential|data-part="(?:H4sI|\d+\/|manifest)|">H4sI/i,
      ),
    ).toBeNull();
  }
  const nonces = [original, copy].flatMap(partsIn).map((part) => part.slice(0, 16));
  expect(nonces.length).toBeGreaterThan(20);
  expect(new Set(nonces).size).toBe(nonces.length);
  expect(exported([copy], { env }).comments).toMatchObject([
    { author: 'Ann', step: '3', text: 'A confidential remark' },
  ]);
});

function altered(path, change) {
  const copy = join(scratch(), 'altered.html');
  writeFileSync(copy, change(readFileSync(path, 'utf8')));
  return copy;
}

test('encrypted parts that change places are refused', () => {
  const original = encrypted();
  const [a, b] = partsIn(original).slice(-2);
  const swapped = altered(original, (html) => html.replace(a, '@@@').replace(b, a).replace('@@@', b));
  expect(vibeReplay(['export', swapped], { env })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/altered or moved/),
  });
});

test('the command names a wrong or missing passphrase', () => {
  const path = encrypted();
  expect(vibeReplay(['export', path], { env: { VIBE_REPLAY_PASSPHRASE: 'wrong horse' } }).stderr).toMatch(
    /not the passphrase of/,
  );
  expect(vibeReplay(['export', path]).stderr).toMatch(/is encrypted\. Set VIBE_REPLAY_PASSPHRASE/);
  expect(vibeReplay(['export', '--demo', '--encrypt']).stderr).toMatch(/needs a passphrase/);
  expect(vibeReplay(['export', '--demo', '--encrypt', '-f', 'json'], { env })).toMatchObject({ status: 2, stdout: '' });
});

test('a truncated replay, or one of a newer format, says so in the page and in the command', async ({ page }) => {
  const original = replayOf('d3e0');
  for (const [change, message] of [
    [(html) => html.slice(0, -300), /cut short/],
    [(html) => html.slice(0, html.length / 2), /cut short/],
    [(html) => html.replace('"vibe-replay" content="1"', '"vibe-replay" content="3"'), /newer vibe-replay/],
  ]) {
    const path = altered(original, change);
    await page.goto(`file://${path}`);
    await expect(page.getByText(message)).toBeVisible();
    expect(vibeReplay(['export', path])).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  }
});
