import { execFileSync } from 'node:child_process';
import { readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { assistant, scratch, tool, user, writeFiles } from '../packages/discovery/src/testing.ts';
import { expectAccessible } from './accessible.ts';
import { cleanEnv, decodedReplay, recordedHome, vibeReplay } from './command.ts';
import { downloaded, expectCurrent, press, step } from './page.ts';
import { runningSession, test } from './served.ts';

const turn = (name) => [user(`Question ${name}`), assistant(`Answer ${name}`)];
const turns = (from, count) => Array.from({ length: count }, (_, index) => turn(from + index)).flat();
const idOf = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;
const titles = (page) => page.getByRole('main').getByRole('heading', { level: 2 });
const on = (day) => ({ timestamp: `${day}T12:00:00Z` });

/** Rows are measured as they appear, so one turn of the wheel can fall short. */
const wheelTo = (page, number, by) =>
  expect(async () => {
    await page.mouse.wheel(0, by);
    await expect(step(page, number)).toBeInViewport({ ratio: 0.99, timeout: 500 });
  }).toPass();

test('a search opens its hit at the step, and a new turn arrives live', async ({ page, serve }) => {
  const home = recordedHome();
  const session = runningSession(home, [turns(1, 10), tool('Bash', { command: 'ls' }, 'zeppelin.txt'), turns(11, 20)]);
  await page.goto((await serve(home)).address);
  await page.getByRole('searchbox').pressSequentially('zeppel');
  const hit = page.getByRole('link', { name: /^Step 21/ });
  await expect(hit.locator('mark')).toHaveText('zeppel');
  await hit.click();
  await expectCurrent(page, 21);
  await expect(step(page, 21)).toContainText('zeppelin.txt');

  // In the middle, the reader's place and open fold stay.
  await page.evaluate('window.isSamePage = true');
  // A trial waits until the jump has come to rest.
  await step(page, 21).hover({ trial: true });
  const place = await step(page, 21).boundingBox();
  session.add(turn('new'));
  await expect(page.getByText('63 steps')).toBeVisible();
  await expectCurrent(page, 21);
  await expect(step(page, 21)).toContainText('zeppelin.txt');
  expect(await step(page, 21).boundingBox()).toEqual(place);

  // At the end, the reader follows along.
  await page.getByRole('button', { name: 'New steps' }).click();
  await expect(step(page, 63).getByText('Answer new')).toBeInViewport();
  session.add(turns(40, 10));
  await expect(step(page, 83).getByText('Answer 49')).toBeInViewport();
  await expect(page.getByRole('button', { name: 'New steps' })).toBeHidden();

  // Scrolling away stops that, and scrolling to the end starts it again.
  await step(page, 83).hover();
  await wheelTo(page, 1, -100_000);
  session.add(turn('unseen'));
  await expect(page.getByRole('button', { name: 'New steps' })).toBeVisible();
  await expect(step(page, 1)).toBeInViewport();
  await wheelTo(page, 85, 100_000);
  session.add(turns(50, 5));
  await expect(step(page, 95).getByText('Answer 54')).toBeInViewport();
  expect(await page.evaluate('window.isSamePage')).toBe(true);

  await page.getByRole('link', { name: 'Back to the dashboard' }).click();
  await expect(page.getByRole('searchbox')).toHaveValue('zeppel');
  await expect(hit).toBeFocused();
});

test('a hit shows its request and conclusion, and opens with its word unfolded and marked', async ({ page, serve }) => {
  const home = scratch();
  const log = Array.from({ length: 400 }, (_, line) => (line === 250 ? 'two zeppelins docked' : `line ${line}`)).join(
    '\n',
  );
  const late = [user('Count the airships'), tool('Bash', { command: 'cat log' }, log), assistant('There are **two**.')];
  runningSession(home, [tool('Bash', { command: 'ls' }, 'zeppelins.txt'), turns(1, 10), late]);
  await page.goto((await serve(home)).address);
  await page.getByRole('searchbox').fill('where did the zeppelin dock?');
  const hit = page.getByRole('link', { name: /^Step 23/ });
  await expect(hit).toContainText('Asked Count the airships');
  await expect(hit).toContainText('Concluded There are two.');
  await hit.click();
  await expectCurrent(page, 23);
  await expect(page.getByRole('searchbox')).toHaveValue('zeppelins');
  await expect(step(page, 23).getByText('two zeppelins docked')).toBeInViewport();
  const marked = `[...(CSS.highlights.get('found') ?? [])].map((range) => range.startContainer.textContent)`;
  await expect.poll(() => page.evaluate(marked)).toContain('two zeppelins docked');
});

test('a running session keeps its view and draft, and all of the viewer sees what is new', async ({ page, serve }) => {
  const home = scratch();
  const read = (name) => tool('Read', { file_path: `/srv/app/${name}` }, 'text');
  const session = runningSession(home, [user('Look around'), read('a.js'), read('b.js')]);
  await page.goto(`${(await serve(home)).at('/', { session: session.key })}#step=1`);
  await expectCurrent(page, 1);
  await press(page, 'c');
  await page.getByRole('textbox', { name: /comment/i }).fill('Half a thought');
  session.add(read('c.js'));
  await expect(page.getByText('Read 3 files')).toBeVisible();
  await expect(page.getByRole('textbox', { name: /comment/i })).toHaveValue('Half a thought');

  await page.getByRole('searchbox').fill('c.js');
  await expectCurrent(page, 4);
  await page.getByRole('link', { name: 'Overview' }).click();
  session.add(assistant('It is a quince.'));
  await expect(page.getByRole('region', { name: 'Outcome' })).toContainText('It is a quince.');
  await page.getByRole('searchbox').fill('quince');
  await expectCurrent(page, 5);

  rmSync(session.path);
  await expect(page.getByRole('alert')).toContainText('no longer on disk');
});

test('the list pages, notices a new session, and shows text as text', async ({ page, serve }) => {
  const home = scratch();
  for (let number = 10; number < 70; number++) runningSession(home, turn(number), idOf(number));
  await page.goto((await serve(home)).address);
  await expect(titles(page)).toHaveCount(50);
  await page.getByRole('button', { name: 'Next page' }).click();
  await expect(titles(page)).toHaveCount(10);
  await page.goBack();
  runningSession(home, turn('<img src=x>'), idOf(1), { timestamp: new Date().toISOString() });
  await expect(page.getByRole('status').first()).toHaveText('61 sessions');
  await expect(page.getByRole('listitem').first()).toContainText('Question <img src=x>Active');
  await press(page, 'j', 'j', 'Enter');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Question 69');
});

test('it lists and opens sessions while the first index waits, then searches', async ({ page, serve }) => {
  const home = scratch();
  runningSession(home, turn('early'));
  // This process claims the index, as another vibe-replay would.
  const claim = `.cache/vibe-replay/index/lock/${process.pid}-test`;
  writeFiles(home, { [claim]: '' });
  await page.goto((await serve(home)).address);
  await expect(page.getByRole('progressbar')).toBeVisible();
  await page.getByRole('link', { name: 'Question early' }).click();
  await expect(page.getByRole('region', { name: 'Outcome' })).toContainText('Answer early');
  await page.goBack();
  await page.getByRole('searchbox').fill('answer');
  await expect(page.getByRole('heading', { name: 'Waiting for the index' })).toBeVisible();
  rmSync(join(home, claim));
  await expect(page.getByRole('link', { name: /^Step 2/ })).toBeVisible();
  await expect(page.getByRole('progressbar')).toBeHidden();
});

test('filters agree with list, survive a reload, and a bad word shows beside its field', async ({ page, serve }) => {
  const home = recordedHome();
  const listed = (...args) => JSON.parse(vibeReplay(['list', '--json', ...args], { home }).stdout);
  await page.goto((await serve(home)).address);
  await page.getByLabel('File', { exact: true }).fill('cart.js');
  await press(page, 'Enter');
  await expect(titles(page)).toHaveText(listed('--file', 'cart.js').map(({ title }) => title));
  await page.getByLabel('Topic').selectOption('testing');
  await page.reload();
  const both = listed('--file', 'cart.js', '--topic', 'testing');
  await expect(titles(page)).toHaveText(both.map(({ title }) => title));
  await page
    .getByRole('button', { name: `Quality ${both[0].quality.score}` })
    .first()
    .click();
  await expect(page.locator('.reasons li')).toContainText(both[0].quality.reasons.map(({ reason }) => reason));

  await page.getByLabel('Since').fill('whenever');
  await press(page, 'Enter');
  await expect(page.getByLabel('Since')).toHaveAccessibleDescription(/"whenever" is not a time/);
  await page.getByRole('button', { name: 'Clear all' }).click();
  await expect(titles(page)).toHaveCount(listed().length);
});

test('a prompt without a session, and a migrated copy, are marked', async ({ page, serve }) => {
  const home = scratch({
    '.claude/history.jsonl': [{ display: 'Feed the marmot', timestamp: 1767225600000, project: '/srv/app' }],
  });
  const shared = runningSession(scratch(), turn('shared'));
  expect(vibeReplay(['export', shared.path, '--install', '--cwd', '.', '--yes'], { home }).status).toBe(0);
  await page.goto((await serve(home)).address);
  await expect(page.getByRole('listitem')).toContainText('Migrated copy');
  await page.getByRole('searchbox').fill('marmot');
  await expect(titles(page)).toHaveText(['Only in the prompt history']);
  await expect(page.getByRole('main').getByRole('link')).toHaveCount(0);
});

test('usage marks lower bounds, and a day leads to the sessions that were active on it', async ({ page, serve }) => {
  const home = scratch();
  const message = { id: 'm1', model: 'claude-sonnet-4-5', usage: { input_tokens: 100_000, output_tokens: 0 } };
  const paid = [user('Paid', on('2026-03-02')), assistant('Yes', { message, ...on('2026-03-02') })];
  runningSession(home, [paid, user('Again', on('2026-03-06'))], idOf(1));
  runningSession(home, turn('unrecorded'), idOf(2), { cwd: '/srv/other', ...on('2026-03-04') });
  await page.goto((await serve(home)).at('/', { view: 'usage' }));
  await expect(page.getByRole('region', { name: 'Totals' })).toContainText(/≥ \$0\.30.*≥ 100k.*Not recorded/);
  const projects = page.getByRole('region', { name: 'By project' });
  await expect(projects.getByRole('row', { name: 'app' }).getByRole('cell')).toHaveText(['1', '100k', '$0.30']);
  await expect(projects.getByRole('row', { name: 'other' })).toContainText('not recorded');
  await page.getByRole('button', { name: 'Show the figures' }).click();
  await expect(page.getByRole('row', { name: 'Mar 2, 2026' })).toContainText('$0.30');

  await page.getByRole('link', { name: 'Mar 6, 2026: 1 session, 1 prompt' }).focus();
  await press(page, 'ArrowUp', 'ArrowUp', 'Enter');
  await expect(page.getByRole('button', { name: /Active on Mar 2, 2026/ })).toBeVisible();
  await expect(titles(page)).toHaveText(['Paid']);
});

test('each figure leads to exactly the sessions that it counted', async ({ page, serve }) => {
  const home = scratch();
  const paid = (id, model, gitBranch, day) => [
    user(`Question ${id}`, { gitBranch, ...on(day) }),
    assistant('Yes', { message: { id, model, usage: { input_tokens: 10, output_tokens: 1 } }, gitBranch, ...on(day) }),
  ];
  const long = [
    paid('a', 'claude-opus-4-5', 'cart', '2026-03-02'),
    paid('z', 'claude-haiku-4-5', 'main', '2026-03-20'),
  ];
  runningSession(home, long, idOf(1));
  runningSession(home, paid('b', 'claude-haiku-4-5', 'main', '2026-03-03'), idOf(2));
  runningSession(home, paid('c', 'claude-haiku-4-5', 'HEAD', '2026-03-04'), idOf(3), { cwd: '/srv' });
  await page.goto((await serve(home)).at('/', { view: 'usage', until: '2026-03-10' }));
  for (const [table, name, ids] of [
    ['project', 'srv', 'c'],
    ['project', 'app', 'ab'],
    ['model', 'claude-haiku-4-5', 'cb'],
    ['branch', 'cart', 'a'],
    ['branch', 'main', 'b'],
    ['assistant', 'Claude Code', 'acb'],
  ]) {
    const row = page.getByRole('region', { name: `By ${table}` }).getByRole('row', { name });
    await expect(row.getByRole('cell').first()).toHaveText(String(ids.length));
    await row.getByRole('link').click();
    await expect(titles(page)).toHaveText([...ids].map((id) => `Question ${id}`));
    await page.goBack();
  }
  await page.getByRole('link', { name: 'Sessions', exact: true }).click();
  await page.getByRole('combobox', { name: 'Project' }).selectOption({ label: 'srv (1)' });
  await expect(titles(page)).toHaveText(['Question c']);
});

test('exports equal the command’s, and they and a shared copy are masked by the user’s rules', async ({
  page,
  serve,
}) => {
  const home = scratch({ '.config/vibe-replay/config.json': JSON.stringify({ redact: { literals: ['Bluebird'] } }) });
  const secret = `ghp_${'a1B2c3'.repeat(6)}`;
  const session = runningSession(home, [user('Ship "Bluebird" ../ 今\r\nnow'), assistant(`Used ${secret}`)]);
  const { address, at } = await serve(home);
  await page.goto(`${at('/', { session: session.key })}#replay`);
  const formats = { Replay: 'html', Markdown: 'markdown', Summary: 'summary', JSON: 'json', SVG: 'svg' };
  for (const [name, format] of Object.entries(formats)) {
    await page.getByRole('button', { name: 'Export', exact: true }).click();
    const path = await downloaded(page, page.getByRole('dialog').getByRole('button', { name: new RegExp(`^${name}`) }));
    expect(path).toMatch(/[\\/]ship-[a-z0-9-]+\.\w+$/);
    expect(readFileSync(path, 'utf8')).toBe(vibeReplay(['export', 'latest', '-f', format, '-o', '-'], { home }).stdout);
    expect(path + decodedReplay(path)).not.toMatch(new RegExp(`bluebird|${secret}`, 'i'));
  }

  session.add(turn('about Bluebird'));
  await expect(step(page, 4)).toBeVisible();
  await page.getByRole('button', { name: 'Share' }).click();
  const copy = await downloaded(page, page.getByRole('button', { name: 'Save a copy' }));
  const token = new URL(address).searchParams.get('token');
  expect(decodedReplay(copy)).not.toMatch(new RegExp(`bluebird|${secret}|${token}|EventSource`, 'i'));
  await page.goto(`${pathToFileURL(copy)}#replay`);
  await expect(step(page, 4)).toContainText('Answer about');
});

test('every export lacks what was masked or left out in the page, and no address holds it', async ({ page, serve }) => {
  const home = scratch();
  const session = runningSession(home, [
    user('Bill Acme Tools'),
    assistant('An aside'),
    assistant('See acme-tools.js'),
  ]);
  const { at } = await serve(home);
  const addresses = [];
  page.on('request', (request) => addresses.push(request.url()));
  await page.goto(`${at('/', { session: session.key })}#step=2`);
  await expectCurrent(page, 2);
  await press(page, 'x');
  await page.getByRole('button', { name: 'Share' }).click();
  await page.getByLabel('Text to mask').fill('Acme Tools');
  await page.getByRole('button', { name: 'Close' }).click();
  await expect(page).toHaveTitle('Bill [masked:secret] · vibe-replay');

  session.add(turn('about AcmeTools'));
  await expect(step(page, 5)).toContainText('Answer about [masked:secret]');
  await expect(step(page, 2)).toContainText('Step 2 was left out');
  for (const name of ['Replay', 'Markdown', 'Summary', 'JSON', 'SVG']) {
    await page.getByRole('button', { name: 'Export', exact: true }).click();
    const path = await downloaded(page, page.getByRole('dialog').getByRole('button', { name: new RegExp(`^${name}`) }));
    expect(decodedReplay(path)).toContain('Bill');
    expect(path + decodedReplay(path)).not.toMatch(/acme.?tools|an aside/i);
  }
  expect(addresses.join()).not.toMatch(/acme/i);

  const refused = await fetch(at('/api/export', { session: session.key }), {
    method: 'POST',
    body: '{"literals":"Acme"}',
  });
  expect([refused.status, await refused.json()]).toMatchObject([400, { field: 'literals' }]);
});

for (const colorScheme of ['light', 'dark']) {
  for (const width of [1280, 390]) {
    test(`the dashboard is accessible and fits at ${width} px, ${colorScheme}`, async ({ page, serve }) => {
      await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      await page.setViewportSize({ width, height: 1400 });
      const home = recordedHome();
      runningSession(home, turn('now'), idOf(1), { timestamp: new Date().toISOString() });
      const { at } = await serve(home);
      await page.goto(at('/', { since: 'whenever' }));
      await expect(page.getByRole('alert')).toBeVisible();
      await expectAccessible(page, 'A bad filter');

      await page.goto(at('/', { view: 'usage' }));
      await page.getByRole('button', { name: 'Show the figures' }).click();
      await expectAccessible(page, 'Usage');

      await press(page, '1');
      await page.getByRole('button', { name: 'Quality' }).first().click();
      await expectAccessible(page, 'Sessions');

      await page.getByRole('searchbox').fill('discount');
      await expect(page.locator('mark').first()).toBeVisible();
      await expectAccessible(page, 'Hits');

      await page.getByRole('link', { name: /^Step 10/ }).click();
      await expectCurrent(page, 10);
      await expectAccessible(page, 'A session');
      await page.getByRole('button', { name: 'Export', exact: true }).click();
      await expectAccessible(page, 'Export');
    });
  }
}

test('a project offers the review of its branch, or of a range', async ({ page, serve }) => {
  const content =
    'export const taxOf = (order) => order.total * rateOf(order.country);\nexport const rateOf = (country) => RATES[country] ?? 0;\n';
  const home = scratch();
  const cwd = realpathSync(scratch({ 'tax.js': content }));
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Sam', '-c', 'user.email=sam@example.org', ...args], {
      cwd,
      env: cleanEnv(home),
    });
  const records = [user('Add the tax table'), tool('Write', { file_path: join(cwd, 'tax.js'), content })];
  runningSession(home, records, idOf(1), { cwd, timestamp: new Date(Date.now() - 60_000).toISOString() });
  git('init', '-q', '-b', 'main');
  git('add', '-A');
  git('commit', '-qm', 'Add tax');
  await page.goto((await serve(home)).at('/', { project: cwd }));
  await page.getByRole('button', { name: 'Review a branch' }).click();
  const save = page.getByRole('button', { name: 'Save review' });
  await save.click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('the default branch');
  await expectAccessible(page);
  await page.getByLabel('Range or commit').fill('HEAD');
  const [file] = await Promise.all([page.waitForEvent('download'), save.click()]);
  const review = JSON.parse(vibeReplay(['review', await file.path(), '--json']).stdout);
  expect(review).toMatchObject({ files: [{ path: 'tax.js' }], sessions: [{ title: 'Add the tax table' }] });
  await file.saveAs(join(home, 'review.html'));
  await page.goto(`${pathToFileURL(join(home, 'review.html'))}#file=tax.js&line=1`);
  await expect(page.getByRole('region', { name: 'Conversation' })).toContainText('Add the tax table');
});
