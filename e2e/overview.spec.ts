import { join } from 'node:path';
import { expect } from '@playwright/test';
import { assistant, FIXTURES, tool, user } from '../packages/discovery/src/testing.ts';
import { expectAccessible } from './accessible.ts';
import { expectCurrent, press, replayOf, step, test } from './page.ts';

const region = (page, name) => page.getByRole('region', { name, exact: true });
const edit = (path) => tool('Edit', { file_path: `/srv/app/${path}`, old_string: 'a', new_string: 'b' }, 'Updated');
const commit = (sha, subject) => tool('Bash', { command: `git commit -am "${subject}"` }, `[main ${sha}] ${subject}`);

const twoTasks = () => [
  user('An import shows nothing while it runs'),
  assistant('It has no events. Shall it count rows as they arrive?'),
  user('yes'),
  edit('import.py'),
  tool('Bash', { command: 'pytest' }, '=== 1 failed in 0.1s ===', { is_error: true }),
  edit('import.py'),
  tool('Bash', { command: 'pytest' }, '=== 1 passed in 0.1s ==='),
  commit('1a2b3c4', 'Show the progress of an import'),
  assistant('Rows are **now** counted.'),
  user('Run the tests on every push as well'),
  edit('.github/workflows/ci.yml'),
  assistant('They run on every push.'),
  user('Stop hook feedback:\nUpdate the notes', { isMeta: true }),
  assistant('The notes need no change.'),
];

test('a long path keeps room for an ellipsis in its folder', async ({ page, open }) => {
  await open(replayOf([user('Test the importer'), edit(`tests/importers/${'very_'.repeat(9)}long.py`)]), '');
  const letters = await region(page, 'Changed')
    .locator('.folder')
    .evaluate((folder) => (folder.clientWidth / folder.scrollWidth) * folder.textContent.length);
  expect(letters).toBeGreaterThanOrEqual(2);
  expect(letters).toBeLessThan(3);
});

test('each claim about a task leads to its step', async ({ page, open }) => {
  await open(replayOf(twoTasks()), '');
  await expect(region(page, 'Outcome')).toHaveCount(0);
  await expect(region(page, 'Tasks')).not.toContainText('The notes need no change');
  for (const [section, name, number] of [
    ['Checks', 'step 7', 7],
    ['Worth a look', 'step 11', 11],
    ['Tasks', 'An import shows nothing while it runs', 1],
    ['Tasks', /^Shall it count rows as they arrive\? → yes/, 3],
    ['Tasks', 'tests failed, then passed', 5],
    ['Tasks', '1a2b3c4', 8],
    ['Tasks', 'Rows are now counted.', 9],
  ]) {
    await region(page, section).getByRole('link', { name }).first().click();
    await expectCurrent(page, number);
    await press(page, '1');
  }
});

test('tasks open to their turns and answer the keys, and housekeeping is labelled', async ({ page, open }) => {
  await open(replayOf(twoTasks()));
  const items = page.getByRole('navigation', { name: 'Tasks' }).getByRole('button');
  await expect(items).toHaveText([/Show the progress/, 'yes', /Run the tests/]);
  await expect(step(page, 1)).toContainText('User');
  await items.nth(1).click();
  await expectCurrent(page, 3);
  await press(page, 'J');
  await expectCurrent(page, 10);
  await expect(items).toHaveCount(2);
  await expect(step(page, 12)).not.toContainText('Housekeeping');
  await expect(step(page, 13)).toContainText('Automated');
  await expect(step(page, 14)).toContainText('Housekeeping');
});

test('a long session lists its tasks briefly, a page at a time', async ({ page, open }) => {
  const task = (_, index) => [
    user(`Please write part ${index} of the manual`),
    edit(`part-${index}.md`),
    commit(`abcde${10 + index}`, `Add part ${index} of the manual`),
    assistant(`Part ${index} is written.`),
  ];
  await open(replayOf(Array.from({ length: 40 }, task).flat()), '');
  const tasks = region(page, 'Tasks');
  await expect(tasks.getByRole('heading', { level: 3 })).toHaveCount(30);
  await expect(tasks).not.toContainText('is written');
  await tasks.getByRole('button', { name: 'Show all 40 tasks' }).click();
  await tasks.getByRole('button', { name: 'Later tasks' }).click();
  await tasks.getByRole('button', { name: '40 Add part 39 of the manual' }).click();
  await expect(tasks).toContainText('Part 39 is written.');
});

test('a replay of the released format gets today’s Overview when exported again', async ({ page, open }) => {
  await open(replayOf(join(FIXTURES, 'formats', 'replay-1.html')), '');
  await expect(region(page, 'Asked')).toContainText('Dump the order log');
  await expect(region(page, 'Checks')).toContainText('No test, lint or build run seen');
});

for (const [colorScheme, width] of [
  ['light', 1280],
  ['dark', 390],
]) {
  test(`tasks are accessible and fit at ${width} px, closed and open`, async ({ page, open }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.setViewportSize({ width, height: 1400 });
    await open(replayOf(twoTasks()), '');
    await expectAccessible(page, 'Tasks');
    await page.getByRole('button', { name: /Show the progress/, expanded: false }).click();
    await expect(region(page, 'Tasks')).toContainText('Tests failed, then passed after 1 edit');
    await expectAccessible(page, 'An open task');
  });
}

test('later prompts stand before or after the outcome, as they came', async ({ page, open }) => {
  const report = 'The import now shows each row as it arrives. '.repeat(6);
  await open(
    replayOf([
      user('Show the progress of an import while it runs, row by row and page by page'),
      edit('import.py'),
      assistant('Started.'),
      user('Count the rows and not the pages, please'),
      edit('import.py'),
      edit('import.py'),
      assistant(report),
      user('Make the count bold as well, please'),
      edit('import.py'),
      assistant('Bold.'),
    ]),
    '',
  );
  await expect(page.locator('.answer > h2')).toContainText(['Asked', 'Then', 'Outcome', 'Later', 'Last reply']);
  await expect(region(page, 'Then')).toContainText('Count the rows');
  const isTitleWhole = (title) => title.scrollHeight <= title.clientHeight && title.scrollWidth <= title.clientWidth;
  expect(await page.getByRole('heading', { level: 1 }).evaluate(isTitleWhole)).toBe(true);
  await region(page, 'Later').getByRole('link').click();
  await expectCurrent(page, 8);
});
