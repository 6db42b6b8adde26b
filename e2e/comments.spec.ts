import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { assistant, SESSION_ID, scratch, tool, transcript, user } from '../packages/discovery/src/testing.ts';
import { exported, vibeReplay } from './command.ts';
import { downloaded, expectCurrent, press, replayOf, step, test } from './page.ts';
import { runningSession, test as served } from './served.ts';

const START = [user('Bill Zorblax'), assistant('First answer'), user('Go on'), assistant('Second answer')];
const LONGER = [...START, user('More'), assistant('Third answer')];
const env = { VIBE_REPLAY_PASSPHRASE: 'correct horse' };

const button = (page, name) => page.getByRole('button', { name });
const listComments = (page) => button(page, /^\d+ comments?$/).click();

async function comment(page, text) {
  await press(page, 'c');
  await page.keyboard.type(text);
  await press(page, 'Control+Enter');
  await expect(page.locator('.comment-text', { hasText: text })).toBeVisible();
}

async function save(page) {
  await button(page, 'Share').click();
  return downloaded(page, button(page, 'Save a copy'));
}

/** A replay of the session after a change to its JSON. */
function changed(records, change) {
  const session = exported([replayOf(records)]);
  change(session);
  return replayOf(join(scratch({ 's.json': JSON.stringify(session) }), 's.json'));
}

test('a draft follows its event into a longer export, and is marked when another event takes its id', async ({
  page,
  open,
}) => {
  await open(replayOf(START), '#step=4');
  await comment(page, 'On the second');
  await open(replayOf(LONGER));
  await expect(step(page, 4)).toContainText('On the second');

  await open(changed(START, ({ events }) => Object.assign(events[3], { time: '2031-01-01T00:00:00.000Z' })));
  await listComments(page);
  await expect(page.locator('.thread')).toHaveText([/On the second.*not in this replay/]);
  await press(page, 'Escape');
  expect(exported([await save(page)]).comments).toEqual([]);
  await expect(page.getByText(/Saved a copy, without 1 comment/)).toBeVisible();
});

test('a draft stays in the reviewer’s copy where it was written', async ({ page, open }) => {
  const signed = (author) =>
    changed(START, (session) => {
      const { id, time } = session.events[0];
      session.comments = [{ id: author, event: id, step: '1', replyTo: null, author, time, text: 'Hello' }];
    });
  const [ann, bo] = [signed('Ann'), signed('Bo')];
  await open(ann, '#step=2');
  await comment(page, 'For Ann only');
  await open(bo);
  expect(exported([await save(page)]).comments).toMatchObject([{ author: 'Bo' }]);
  copyFileSync(join(vibeReplay(['export', ann, bo]).cwd, 'replay.html'), ann);
  await open(ann);
  await expect(step(page, 2)).toContainText('For Ann only');
});

test('drafts stored under a count of steps are taken over once', async ({ page, open }) => {
  const path = replayOf(LONGER);
  const { id, events } = exported([path]);
  const draft = { id: 'a', session: id, event: events[1].id, step: '2', author: 'Ann', time: events[1].time };
  const stored = JSON.stringify({ author: 'Ann', comments: [{ ...draft, text: 'Kept' }], unsent: 'Half' });
  await open(path, '#step=2');
  await page.evaluate(([key, value]) => localStorage.setItem(key, value), [`vibe-replay-draft ${id} 4`, stored]);
  await page.reload();
  await expect(step(page, 2)).toContainText('Kept');
  await button(page, 'Delete').click();
  await page.reload();
  await expectCurrent(page, 2);
  await button(page, /^Comment$/).click();
  await expect(page.getByLabel('Comment on step 2')).toHaveValue('Half');
  await expect(page.locator('.comment')).toHaveCount(0);
});

test('a saved copy holds a comment that was only typed', async ({ page, open }) => {
  await open(replayOf(START), '#step=2');
  await press(page, 'c');
  await page.keyboard.type('Not added');
  expect(exported([await save(page)]).comments).toMatchObject([{ step: '2', text: 'Not added' }]);
});

test('merging keeps a login that signs a comment, and masks the secrets in it', () => {
  const secret = `ghp_${'a1B2c3'.repeat(6)}`;
  const records = transcript([user('Ask pkowalski about /home/pkowalski/app')], { cwd: '/home/pkowalski/app' });
  const session = exported([join(scratch({ 's.jsonl': records }), 's.jsonl'), '--no-redact']);
  const [{ id, time }] = session.events;
  const base = { event: id, step: '1', replyTo: null, time };
  session.comments = [
    { ...base, id: 'a', author: 'pkowalski', text: secret },
    { ...base, id: 'b', author: secret, text: 'See /home/pkowalski/app' },
  ];
  const path = join(scratch({ 's.json': JSON.stringify(session) }), 's.json');
  expect(exported([path, path]).comments).toMatchObject([
    { author: 'pkowalski', text: '[masked:secret]' },
    { author: '[masked:secret]', text: 'See ~/app' },
  ]);
});

test('merging puts no comment on an event that took over the id of its own', () => {
  const rewound = changed(START, ({ events, comments }) => {
    const time = '2031-01-01T00:00:00.000Z';
    events[3].time = time;
    comments.push({ id: 'a', event: events[3].id, step: '4', replyTo: null, author: 'Ann', time, text: 'Why?' });
  });
  const { stdout, stderr } = vibeReplay(['export', replayOf(START), rewound, '-f', 'json', '-o', '-']);
  expect(JSON.parse(stdout).comments).toEqual([]);
  expect(stderr).toMatch(/1 comment .* left out/);
});

test.describe('on a phone', () => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 800 } });
  test('tapping a reply selects it', async ({ page, open }) => {
    await open(replayOf(START));
    await step(page, 4).getByText('Second answer').tap();
    await button(page, /^Comment$/).tap();
    await expect(page.getByLabel('Comment on step 4')).toBeFocused();
  });
});

test('an encrypted replay keeps its choices sealed over a reload, and its drafts over a new export', async ({
  page,
}) => {
  const encrypted = (records) =>
    join(vibeReplay(['export', replayOf(records), '--encrypt'], { env }).cwd, 'replay.html');
  const unlock = async () => {
    await page.getByLabel('Passphrase').fill(env.VIBE_REPLAY_PASSPHRASE);
    await press(page, 'Enter');
    await expect(step(page, 4)).toContainText('Second answer');
  };
  await page.goto(`${pathToFileURL(encrypted(START))}#step=2`);
  await unlock();
  await comment(page, 'Sealed remark');
  await press(page, 'j', 'x');
  await button(page, 'Share').click();
  await page.getByLabel('Text to mask').fill('Zorblax');
  await button(page, 'Close').click();
  await expect(step(page, 1)).toContainText('[masked:secret]');
  await page.reload();
  await unlock();
  await expect(step(page, 1)).toContainText('Bill [masked:secret]');
  await expect(step(page, 3)).toContainText('left out');
  const stored = await page.evaluate(() => [sessionStorage, localStorage].flatMap(Object.values));
  expect(stored.map(atob).join() + page.url()).not.toMatch(/zorblax|remark/i);

  await page.goto(`${pathToFileURL(encrypted(LONGER))}#step=2`);
  await unlock();
  await expect(step(page, 2)).toContainText('Sealed remark');
});

test('a sandboxed frame claims no download, and gives the file’s text', async ({ page }) => {
  const folder = scratch({
    'outer.html':
      '<textarea></textarea><iframe src="r.html#step=2" sandbox="allow-scripts" width="1100" height="600"></iframe>',
  });
  copyFileSync(replayOf(START), join(folder, 'r.html'));
  await page.goto(pathToFileURL(join(folder, 'outer.html')).href);
  const frame = page.frameLocator('iframe');
  await button(frame, /^Comment$/).click();
  await frame.getByLabel('Comment on step 2').fill('From a frame');
  await button(frame, 'Share').click();
  await button(frame, 'Save a copy').click();
  await button(frame, 'Copy the file’s text').click();
  await expect(frame.getByText(/^Saved/)).toHaveCount(0);
  await page.evaluate(() =>
    addEventListener('paste', (event) => {
      window.pasted = event.clipboardData.getData('text/plain');
      event.preventDefault();
    }),
  );
  await page.locator('textarea').press('ControlOrMeta+v');
  writeFileSync(join(folder, 'pasted.html'), await page.evaluate('window.pasted'));
  expect(exported([join(folder, 'pasted.html')]).comments).toMatchObject([{ text: 'From a frame' }]);
});

served('a live session waits for a comment, which Export then holds', async ({ page, serve }) => {
  const home = scratch();
  const read = (name) => tool('Read', { file_path: `/srv/app/${name}` }, 'text');
  const session = runningSession(home, [user('Look'), read('a.js')], SESSION_ID, {
    timestamp: new Date().toISOString(),
  });
  await page.goto(`${(await serve(home)).at('/', { session: session.key })}#step=2`);
  await expect(step(page, 2)).toContainText('a.js');
  await press(page, 'c');
  await page.keyboard.type('Why ');
  const box = page.getByLabel('Comment on step 2');
  const place = await box.boundingBox();
  session.add(read('b.js'), assistant('Done'));
  await expect(page.getByText('Paused')).toBeVisible();
  await page.keyboard.type(`fix ghp_${'a1B2c3'.repeat(6)}`);
  expect(await box.boundingBox()).toEqual(place);

  await button(page, 'Export').click();
  await expect(page.getByRole('dialog')).toContainText('cannot hold them');
  const { comments } = JSON.parse(readFileSync(await downloaded(page, button(page, /^JSON/)), 'utf8'));
  expect(comments).toMatchObject([{ step: '2', text: 'Why fix [masked:secret]' }]);
  await expect(step(page, 4)).toContainText('Done');
});

served('steps arrive below a comment box without taking the reader along', async ({ page, serve }) => {
  const home = scratch();
  const session = runningSession(home, START);
  await page.goto(`${(await serve(home)).at('/', { session: session.key })}#step=4`);
  await expect(step(page, 4)).toContainText('Second answer');
  await press(page, 'c');
  const box = page.getByLabel('Comment on step 4');
  const place = await box.boundingBox();
  session.add(Array.from({ length: 20 }, () => START).flat());
  await expect(page.getByText('84 steps')).toBeVisible();
  expect(await box.boundingBox()).toEqual(place);
  await box.hover();
  await page.mouse.wheel(0, 3000);
  await expect(box).not.toBeInViewport();
  await page.keyboard.type('extra');
  await expect(box).toHaveValue('extra');
});

served('drafts and left-out steps stay with their events through a rewind and a reload', async ({ page, serve }) => {
  const home = scratch();
  const session = runningSession(home, LONGER);
  await page.goto(`${(await serve(home)).at('/', { session: session.key })}#step=4`);
  await expect(step(page, 4)).toContainText('Second answer');
  await comment(page, 'On the second');
  await press(page, 'j', 'x');
  await expect(step(page, 5)).toContainText('left out');
  const { uuid } = JSON.parse(readFileSync(session.path, 'utf8').split('\n')[1]);
  session.add(user('Another way', { parentUuid: uuid }), assistant('Other answer'));
  await expect(step(page, 5)).toContainText('Other answer');
  await page.reload();
  await expect(step(page, 5)).toContainText('Other answer');
  await listComments(page);
  await expect(page.getByRole('dialog').locator('.thread')).toHaveText([/On the second.*step 3\.2/]);
  await press(page, 'Escape');
  await button(page, 'Export').click();
  expect(readFileSync(await downloaded(page, button(page, /^JSON/)), 'utf8')).not.toContain('"More"');
});
