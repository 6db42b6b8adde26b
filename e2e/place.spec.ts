import { join } from 'node:path';
import { expect } from '@playwright/test';
import { assistant, scratch, tool, transcript, user } from '../packages/discovery/src/testing.ts';
import { expectCurrent, press, replayOf, step, test } from './page.ts';

const lines = (count, textOf) => Array.from({ length: count }, (_, line) => textOf(line)).join('\n');
const talk = (count) => Array.from({ length: count }, (_, at) => assistant(lines(3, (line) => `Remark ${at}.${line}`)));
const failure = (name) => tool('Bash', { command: `npm test -- ${name}` }, 'Tests  1 failed (1)', { is_error: true });
const write = (name, content = `${name}\n`) =>
  tool('Write', { file_path: `/srv/app/${name}`, content }, 'ok', { toolUseResult: { type: 'create' } });
const commit = (subject, sha) =>
  tool('Bash', { command: `git commit -am "${subject}"` }, `[main ${sha}] ${subject}\n 1 file changed`);

/** One turn of four tasks, each of 14 steps, so that no prompt stands at their starts. The third edits nothing. */
const TASKS = [
  user('Build the shop'),
  ...['cart', 'tax', 'notes', 'mail'].flatMap((name, at) => [
    ...Array.from({ length: 11 }, (_, call) => tool('Bash', { command: `ls ${name}/${call}` }, 'file')),
    name === 'notes' ? tool('Bash', { command: 'pwd' }, '/srv/app') : write(`${name}.js`, lines(60, String)),
    name === 'notes' ? tool('Bash', { command: 'date' }, 'today') : failure(name),
    commit(`Add ${name}`, `abc123${at}`),
  ]),
  ...talk(20),
];

/** Step 2 is a sub-agent, with 40 steps and a report. */
function delegated() {
  const call = tool('Agent', { description: 'Survey', prompt: 'Look around' }, 'The culprit is a marmot.', {
    toolUseResult: { agentId: 'x' },
  });
  const folder = scratch({
    's.jsonl': transcript([user('Find it'), call, ...talk(30)]),
    's/subagents/agent-x.jsonl': transcript([user('Look around'), ...talk(40)], { isSidechain: true }, 'x'),
  });
  return join(folder, 's.jsonl');
}

/** The marked matches that can be seen: those with their own text under their last letter. */
const seenMatches = (page) =>
  page.evaluate(() =>
    [...(CSS.highlights.get('found') ?? [])].flatMap((range) => {
      const { right, top, height } = range.getBoundingClientRect();
      const parent = range.endContainer.parentElement;
      return document.elementFromPoint(right - 2, top + height / 2) === parent ? parent.textContent.trim() : [];
    }),
  );

/** Waits until an element has been at one place for some frames, and gives that place. */
const restingTop = (locator) =>
  locator.evaluate(async (element) => {
    let top = 0;
    for (let still = 0; still < 20; still++) {
      await new Promise(requestAnimationFrame);
      if (top !== element.getBoundingClientRect().top) still = 0;
      top = element.getBoundingClientRect().top;
    }
    return top;
  });

async function expectRestingAt(locator, top) {
  await expect(locator).toBeInViewport();
  expect(Math.abs((await restingTop(locator)) - top)).toBeLessThan(2);
}

for (const width of [1280, 390]) {
  test.describe(`at ${width} px`, () => {
    const isPhone = width < 720;
    test.use({ viewport: { width, height: 800 }, hasTouch: isPhone });

    const button = (page, name) => page.getByRole('button', { name, exact: true });
    const menu = (page, name) => page.getByRole('combobox', { name, exact: true });
    const choose = (page, name) => (isPhone ? menu(page, 'Show').selectOption(name) : button(page, name).click());
    const chooseTask = (page, number) =>
      isPhone
        ? menu(page, 'Task').selectOption({ index: number - 1 })
        : page
            .getByRole('navigation', { name: 'Tasks' })
            .getByRole('button')
            .nth(number - 1)
            .click();

    async function search(page, text) {
      if (isPhone) await button(page, 'Open search').click();
      await page.getByRole('searchbox').fill(text);
    }

    async function expectSeen(page, text) {
      await expect.poll(() => seenMatches(page)).toContainEqual(expect.stringContaining(text));
      await restingTop(page.locator('[aria-current=step]'));
      expect(await seenMatches(page)).toContainEqual(expect.stringContaining(text));
    }

    async function expectAt(page, number) {
      await expectCurrent(page, number);
      await expect(step(page, number)).toBeInViewport();
    }

    test('search comes to rest on each match, deep in long lines that wrap', async ({ page, open }) => {
      const log = (name) =>
        lines(900, (line) => (line % 400 === 399 ? `detached ${name} ${line}` : 'wide '.repeat(70)));
      const calls = ['a', 'b'].flatMap((name) => [tool('Bash', { command: 'cat log' }, log(name)), ...talk(20)]);
      await open(replayOf([user('Read the logs'), ...calls]));
      await search(page, 'detached');
      for (const match of ['a 399', 'a 799', 'b 399', 'b 799']) {
        await expectSeen(page, `detached ${match}`);
        await button(page, 'Next match').click();
      }
      await expectSeen(page, 'detached a 399');
    });

    test('search shows a match that a summary line cuts off, or a link hides', async ({ page, open }) => {
      const agent = tool('Agent', { description: `${'very '.repeat(45)}long marmot`, prompt: 'Go' }, 'ok');
      await open(
        replayOf([user('a'), ...talk(30), agent, ...talk(30), assistant('[Docs](https://example.com/marmot)')]),
      );
      await search(page, 'marmot');
      await expect(step(page, 32).locator('mark')).toBeInViewport({ ratio: 1 });
      await button(page, 'Next match').click();
      await expect(step(page, 63).locator('mark')).toBeInViewport({ ratio: 1 });
    });

    test('search reaches the report after a sub-agent’s steps', async ({ page, open }) => {
      await open(replayOf(delegated()));
      await search(page, 'marmot');
      await expectSeen(page, 'The culprit is a marmot.');
    });

    test('a comment shows on its folded sub-agent, and search finds it', async ({ page, open }) => {
      await open(replayOf(delegated()), '#step=2.30');
      await press(page, 'c');
      await page.keyboard.type('Ask the quokka');
      await press(page, 'Control+Enter', 'Home', 'j', 'Enter');
      await expect(step(page, 2).getByText('Ask the quokka')).toBeInViewport();
      await expect(step(page, 2).getByRole('link', { name: 'step 2.30' })).toBeInViewport();
      await search(page, 'quokka');
      await expectCurrent(page, '2.30');
      await expectSeen(page, 'Ask the quokka');
    });

    test('under a filter, the list and the keys land in the task that was asked for', async ({ page, open }) => {
      await open(replayOf(TASKS));
      await choose(page, 'Edits');
      await chooseTask(page, 2);
      await expectAt(page, 27);
      await page.getByRole('region', { name: 'Steps' }).focus();
      await press(page, 'J');
      await expectAt(page, 55);
      await press(page, 'K');
      await expectAt(page, 27);
      await choose(page, 'Failures');
      await press(page, 'Home', 'J');
      await expectAt(page, 28);
      await press(page, 'J');
      await expectAt(page, 56);
      // This task has no failure, so the filter gives way.
      await chooseTask(page, 3);
      await expectAt(page, 30);
    });

    test('Back undoes each jump, to the very place', async ({ page, open }) => {
      await open(replayOf(TASKS), '#step=13');
      await restingTop(step(page, 13));
      await step(page, 13).hover();
      await page.mouse.wheel(0, 130);
      const top = await restingTop(step(page, 13));
      expect(top).toBeLessThan(50);
      for (const [jump, number] of [
        [() => chooseTask(page, 4), 44],
        [() => press(page, 'End'), 77],
        [() => search(page, 'mail/3'), 47],
      ]) {
        await jump();
        await expectAt(page, number);
        await page.goBack();
        await expectCurrent(page, 13);
        await expectRestingAt(step(page, 13), top);
      }
    });

    test('a search that ends with no match leaves the reader where they were', async ({ page, open }) => {
      const miss = async (meanwhile = () => {}) => {
        await search(page, 'mail/3');
        await expectAt(page, 47);
        await page.keyboard.type('x');
        await expect(page.getByRole('search')).toContainText('No match');
        await meanwhile();
        await press(page, 'Escape');
      };
      await open(replayOf(TASKS), '#step=5');
      const top = await restingTop(step(page, 5));
      await miss();
      await expectCurrent(page, 5);
      await expectRestingAt(step(page, 5), top);
      await press(page, '1');
      await miss();
      await expect(page.getByRole('main', { name: 'Overview' })).toBeInViewport();
      // A reader who has moved on meanwhile stays there.
      await miss(() => button(page, 'Next trouble').click());
      await expectAt(page, 56);
    });

    test('a reload keeps the step, the filter and the speed', async ({ page, open }) => {
      await open(replayOf(TASKS));
      await menu(page, 'Speed').selectOption('4');
      await choose(page, 'Failures');
      await press(page, 'End');
      await expect(page).toHaveURL(/#step=56$/);
      await page.reload();
      await expectAt(page, 56);
      await expect(step(page, 55)).toHaveCount(0);
      await expect(menu(page, 'Speed')).toHaveValue('4');
    });

    test('a button goes to the next trouble', async ({ page, open }) => {
      await open(replayOf(TASKS), '#step=30');
      await expect(button(page, 'Next trouble')).toBeInViewport({ ratio: 1 });
      await button(page, 'Next trouble')[isPhone ? 'tap' : 'click']();
      await expectAt(page, 56);
    });

    test('Back gives the focus to the link that led away, in a task that is still open', async ({ page, open }) => {
      await open(replayOf(TASKS), '');
      await page.getByRole('heading', { level: 3 }).nth(3).getByRole('button').click();
      const link = page.getByRole('link', { name: 'mail.js', exact: true }).first();
      await link.focus();
      const top = await restingTop(link);
      await press(page, 'Enter');
      await expect(page.getByRole('button', { name: /^mail.js/ }).last()).toBeInViewport();
      await page.goBack();
      await expect(link).toBeFocused();
      await expectRestingAt(link, top);
    });

    test('the list of files, a hunk’s later prompt and Back each lead to their place', async ({ page, open }) => {
      let content = lines(400, (line) => `line ${line};`);
      const edit = (line) => {
        const [old_string, new_string, originalFile] = [`line ${line};`, `changed ${line};`, content];
        content = content.replace(old_string, new_string);
        const input = { file_path: '/srv/app/z.js', old_string, new_string };
        return tool('Edit', input, 'ok', { toolUseResult: { originalFile } });
      };
      const edits = Array.from({ length: 19 }, (_, at) => edit(20 * (at + 1)));
      const later = [user('Now change the next line as well'), edit(301)];
      const first = [user('Change every twentieth line'), write('a.js', lines(100, String))];
      await open(replayOf([...first, ...edits, ...later]), '#changes');
      if (isPhone) await menu(page, 'File').selectOption({ index: 1 });
      else await page.getByRole('navigation', { name: 'Files' }).getByRole('button', { name: /^z.js/ }).click();
      await expect(page.getByText('changed 20;')).toBeInViewport();
      await restingTop(page.getByText('changed 20;'));
      await page.getByText('changed 20;').hover();
      await page.mouse.wheel(0, 2600);
      const link = page.getByRole('link', { name: 'and 1 later prompt' });
      await link.scrollIntoViewIfNeeded();
      await link.focus();
      const top = await restingTop(link);
      await expect(link).toBeInViewport({ ratio: 1 });
      await press(page, 'Enter');
      await expectAt(page, 22);
      await page.goBack();
      await expect(link).toBeFocused();
      await expectRestingAt(link, top);
    });
  });
}
