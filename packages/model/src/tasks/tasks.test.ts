import { expect, test } from 'vitest';
import { taskAt } from '../insights/figures.ts';
import { call, edit, note, prompt, read, reply, request, sessionOf, shell } from '../testing.ts';
import { tasksOf } from './tasks.ts';

const reads = (count) => Array.from({ length: count }, () => read('a.js'));
const commit = (subject, flags = '') =>
  shell(`git commit ${flags} -m "${subject}"`, `[main ${flags ? '5d6e7f8' : '1a2b3c4'}] ${subject}`);
const tasks = (...events) => tasksOf(sessionOf(events.flat()));
const outline = (...events) => tasks(...events).map(({ title, step }) => `${step} ${title}`);

test('a request, its approval and its commit are one task', () => {
  expect(
    tasks(
      prompt('Show progress while importing'),
      reply('I can count pages.\n\nShall I show it as **n / 500** on the page?'),
      prompt('yes'),
      edit('/p/import.js'),
      reply('Each page now reports as it arrives.'),
      prompt('commit this'),
      commit('Stream import progress'),
      reply('Committed.'),
    ),
  ).toMatchObject([
    {
      title: 'Stream import progress',
      step: '1',
      lastStep: '8',
      asked: { step: '1' },
      decided: [{ step: '3', answer: 'yes', questionStep: '2', question: 'Shall I show it as n / 500 on the page?' }],
      result: { step: '5' },
      turns: [{ step: '1' }, { step: '3' }, { step: '6' }],
      commits: [{ sha: '1a2b3c4' }],
      files: ['/p/import.js'],
      calls: 2,
    },
  ]);
});

test('a nested step is in the task of its main step', () => {
  const all = tasks(prompt('Mend the cart'), edit('a'), reply('Done'), prompt('Write a guide'), edit('b'));
  expect(['1', '2.9', '4', '5.1.2'].map((step) => taskAt(all, step))).toEqual([0, 0, 1, 1]);
});

const work = (path, count) => [edit(path), ...reads(count)];

test('a long turn is cut after each commit with its push, under the commit’s subject', () => {
  expect(
    outline(
      prompt('Build it'),
      work('a', 15),
      commit('Add the cart'),
      shell('git push'),
      work('b', 15),
      commit('Add the till'),
    ),
  ).toEqual(['1 Add the cart', '20 Add the till']);
});

test('an amend moves the cut', () => {
  expect(
    outline(
      prompt('Build it'),
      work('a', 15),
      commit('Add a cart'),
      reads(3),
      commit('Add all the cart', '--amend'),
      work('/p/b.js', 14),
    ),
  ).toEqual(['1 Add all the cart', '23 Changes to b.js']);
});

test('a short turn is not cut, and no cut leaves fewer than ten calls or no work', () => {
  expect(outline(prompt('Build it'), work('a', 12), commit('Add the cart'), work('b', 12))).toHaveLength(1);
  expect(outline(prompt('Build it'), work('a', 3), commit('Add the cart'), work('b', 40))).toHaveLength(1);
  expect(outline(prompt('Build it'), work('a', 20), commit('Add the cart'), reads(40))).toHaveLength(1);
});

test('without commits, a long turn is cut where a to-do is finished', () => {
  const todos = (...done) =>
    call('todo', {
      changed: null,
      todos: ['Parse the feed', 'Render the feed'].map((text) => ({
        text,
        status: done.includes(text) ? 'done' : 'pending',
      })),
    });
  expect(
    outline(
      prompt('Build it'),
      todos(),
      work('a', 15),
      todos('Parse the feed'),
      work('b', 15),
      todos('Parse the feed', 'Render the feed'),
    ),
  ).toEqual(['1 Parse the feed', '20 Render the feed']);
});

test('nothing is joined across prompts that were left out, and a marker is no task', () => {
  const gap = (turns) => ({ ...note('leftOut', 'Left out'), span: { lastStep: '9', turns } });
  expect(
    tasks(
      gap(2),
      prompt('Mend the cart'),
      gap(0),
      edit('a'),
      reply('Shall I go on to the till?'),
      gap(1),
      prompt('yes'),
      edit('a'),
      gap(1),
    ),
  ).toMatchObject([
    { step: '2', lastStep: '5', asked: { step: '2' } },
    { step: '7', lastStep: '8', asked: null, decided: [], title: 'Changes to a' },
  ]);
});

test('costs and times add up to the session’s, with what belongs to no step', () => {
  const at = (second) => ({ time: new Date(second * 1000).toISOString() });
  const events = [
    prompt('Mend the cart', at(0)),
    edit('a', at(10)),
    prompt('Write a guide', at(40)),
    edit('b', at(45)),
  ];
  const usage = [
    request({ step: '2', input: 300, costUsd: 3 }),
    request({ step: '4', input: 100, costUsd: 1 }),
    request({ input: 5, costUsd: 0.4 }),
  ];
  expect(tasksOf(sessionOf(events, { usage }))).toMatchObject([
    { costUsd: 3.3, activeMs: 10_000 },
    { costUsd: 1.1, activeMs: 35_000 },
  ]);
});

const hook = () => ({ ...note('automated', 'Stop hook'), unprompted: true });
const did = (text, path, more = {}) => [prompt(text, more), edit(path), reply(`Changed ${path}`)];
const starts = (...events) => tasks(...events).map(({ step }) => step);

test('without a commit, a task ends where a request moves to other files, or after a long pause', () => {
  expect(starts(did('Mend the cart', 'a'), did('Round the totals too', 'a'), did('Write a guide', 'b'))).toEqual([
    '1',
    '7',
  ]);
  const morning = did('Mend the cart', 'a', { time: '2026-01-01T09:00:00Z' });
  const evening = did('Round the totals too', 'a', { time: '2026-01-01T19:00:00Z' });
  expect(starts(morning, evening)).toEqual(['1', '4']);
  expect(starts(morning, evening, prompt('commit'), commit('Round the cart’s totals'))).toEqual(['1']);
});

test('a commit ends a task even where the next request changes the same file, unless that amends it', () => {
  const first = [...did('Mend the cart', 'a'), commit('Mend the cart’s total')];
  expect(starts(first, did('Show the tax as well', 'a'))).toEqual(['1', '5']);
  expect(starts(first, did('You broke the tax', 'a'), commit('Mend the cart’s total', '--amend'))).toEqual(['1']);
});

test('a commit takes in the uncommitted work that its subject names', () => {
  const work = [...did('Add discount codes', 'a'), ...did('Write a guide', 'b')];
  expect(starts(work, commit('Add discount codes'))).toEqual(['1']);
  expect(starts(work, commit('Write the guide'))).toEqual(['1', '4']);
});

test('answers and deliveries are known by structure, in a language that no list has', () => {
  expect(
    tasks(
      prompt('Korjaa ostoskorin summa'),
      reply('Pyöristetäänkö summa ylöspäin vai lähimpään senttiin?'),
      prompt('Lähimpään senttiin kiitos'),
      edit('a'),
      reply('Valmis.'),
      prompt('Tallenna muutokset versionhallintaan'),
      commit('Korjaa summan pyöristys'),
    ),
  ).toMatchObject([{ decided: [{ answer: 'Lähimpään senttiin kiitos' }], result: { text: 'Valmis.' } }]);
});

test('a short new request is not taken for the answer to an offer', () => {
  const all = tasks(
    prompt('Mend the cart'),
    edit('a'),
    reply('Shall I add tests for it?'),
    did('Write a handover note', 'b'),
  );
  expect(all.map(({ decided }) => decided)).toEqual([[], []]);
});

test('a question joins the task that it follows or leads to, and is neither its request nor its result', () => {
  expect(
    tasks(
      did('Mend the cart', 'a'),
      prompt('How long did it take?'),
      reply('A second.'),
      prompt('Is there a guide?'),
      reply('No. Do you want one?'),
      did('Write one for shop owners', 'b'),
    ),
  ).toMatchObject([
    { lastStep: '5', result: { step: '3' } },
    { step: '6', asked: { step: '8' }, title: 'Write one for shop owners' },
  ]);
});

test('a yes after a commit starts a task that is named for its changes, and not in the assistant’s words', () => {
  const offer = reply('Shall I add a gift wrapping option next?');
  expect(tasks(prompt('Mend the cart'), edit('a'), commit('Mend the total'), offer, did('yes', 'b'))[1]).toMatchObject({
    title: 'Changes to b',
    asked: null,
    decided: [{ answer: 'yes' }],
  });
});

test('a question tool’s answers are decisions, and an approved plan gives the title', () => {
  const questions = [
    { text: 'Which store?', options: [], answer: 'SQLite' },
    { text: 'Which port?', options: [], answer: null },
  ];
  const plan = (heading, outcome) => call('plan', { plan: `# ${heading}\n\nSteps`, outcome });
  expect(
    tasks(
      prompt('Save carts'),
      call('question', { questions }),
      plan('Keep carts in `SQLite`', 'ok'),
      plan('Do it all again', 'rejected'),
    ),
  ).toMatchObject([{ title: 'Keep carts in SQLite', decided: [{ question: 'Which store?', answer: 'SQLite' }] }]);
});

test('the answer to a hook is no result, but the answer after a background job is', () => {
  const resultOf = (...events) => tasks(did('Mend the cart', 'a'), ...events)[0].result.text;
  expect(resultOf(hook(), shell('notes save'), reply('Saved'))).toBe('Changed a');
  expect(resultOf(hook(), reply('Saved'), note('automated', 'Build ended'), reply('It builds'))).toBe('It builds');
  expect(resultOf(read('a'), hook(), reply('Also tidied'))).toBe('Also tidied');
});

test('a file that two tasks changed is counted edit by edit', () => {
  const change = (diff) =>
    call('edit', { edits: [{ path: 'a', action: 'modify', hunks: [{ oldStart: 1, newStart: 1, diff }] }] });
  const all = tasks(
    prompt('Mend the cart'),
    change('-a\n+b'),
    commit('Mend the total'),
    prompt('Show the tax'),
    change('+c\n+d'),
  );
  expect(all.map(({ lines }) => lines)).toEqual([
    { added: 1, removed: 1 },
    { added: 2, removed: 0 },
  ]);
});

test('a pull request names a task of several commits, unless opening it failed', () => {
  const second = shell('git commit -m "Rename the till"', '[main 5d6e7f8] Rename the till');
  const work = [prompt('Tidy up the checkout code'), edit('a'), commit('Split the cart up'), second];
  const open = (outcome) => shell('gh pr create --title "Make checkout easy to change" --body x', '', outcome);
  expect(outline(work, open('ok'))).toEqual(['1 Make checkout easy to change']);
  expect(outline(work, open('failed'))).toEqual(['1 Split the cart up']);
});

test('words that announce more calls are no result', () => {
  const resultOf = (...rest) => tasks(prompt('Mend the cart total'), edit('/p/a'), rest)[0].result?.text ?? null;
  const report = 'The total is right now. '.repeat(9);
  expect(resultOf(reply(report), read('a'))).toBe(report);
  expect(resultOf(reply('Let me look once more.'), read('a'))).toBeNull();
  expect(resultOf(reply('Next, the tax:'), read('a'))).toBeNull();
  expect(resultOf(reply('The tax comes next.'), edit('/p/b'))).toBeNull();
});

test('a plan, the remarks on it and its approval are one task', () => {
  expect(
    outline(
      prompt('Build a panel for order details'),
      reads(9),
      reply('# Order panel\n\nOne column, with the buyer on top.'),
      prompt('Leave out surnames everywhere'),
      reply('Noted.'),
      prompt('Use initials for staff too'),
      reply('Noted.'),
      prompt('Go ahead'),
      edit('/p/panel.js'),
    ),
  ).toEqual(['1 Build a panel for order details']);
});

test('a small touch, or a receipt for a commit, does not replace the report of the work', () => {
  const built = [prompt('Build the order panel'), ...'aaaaa'.split('').map((path) => edit(path)), reply('Built')];
  const receipt = [prompt('commit'), commit('Add the order panel'), reply('Committed. '.repeat(30))];
  expect(tasks(built, did('Centre the heading', 'a'), receipt)).toMatchObject([{ result: { text: 'Built' } }]);
});

test('words before a question, or after a refusal, are no result', () => {
  const question = (more) => call('question', { questions: [], ...more });
  const resultOf = (...rest) => tasks(prompt('Plan the checkout page'), rest)[0].result;
  expect(resultOf(reply('I kept the best four.'), question())).toBeNull();
  expect(resultOf(question({ outcome: 'rejected' }), reply('What is unclear?'))).toBeNull();
});

test('a turn of several tasks leaves the job before it under its own request', () => {
  expect(
    tasks(
      [prompt('Study the shop’s requirements'), ...reads(9), reply('Shall I build the cart and the till?')],
      prompt('Build the cart and then the till, with a commit for each, and keep the old pages as they are'),
      [...work('a', 15), commit('Add the cart'), ...work('b', 15), commit('Add the till')],
    ).map(({ asked, title }) => `${asked.step} ${title}`),
  ).toEqual(['1 Study the shop’s requirements', '12 Add the cart', '12 Add the till']);
});

test('a few words on what the reply needed go on with the task', () => {
  const blocked = [prompt('Try out the new endpoints'), ...reads(9), reply('First you must restart the server.')];
  const resumed = [prompt('Restart is finished'), ...reads(9), reply('They work.')];
  expect(starts(blocked, resumed, did('Write a guide to the endpoints', 'a'))).toEqual(['1', '23']);
});

test('a request on the subject that led up to a question does not answer it', () => {
  const [task] = tasks(
    prompt('Is it ready?'),
    reply('I know of no poster. Which project was it?'),
    did('Draw a poster now', 'a'),
  );
  expect(task.decided).toEqual([]);
});

test('work that was broken off is reported by the last turn that took it up', () => {
  const [task] = tasks(
    [prompt('Rework the shelf'), ...Array.from({ length: 9 }, () => edit('a')), reply('Now the rest:'), read('a')],
    [prompt('Make the shelf wider too'), edit('a'), reply('The shelf is reworked, and wider.')],
  );
  expect(task.result.text).toBe('The shelf is reworked, and wider.');
});

test('a reply that is little but a question gives way to the report that follows the answer', () => {
  const resultAfter = (text) =>
    tasks(
      [prompt('Mend the kiln timer'), edit('a'), reply(`${text} Shall I commit it, or test first?`)],
      [prompt('test it and commit'), shell('./try'), commit('Mend the timer'), reply('It works, and is in.')],
    )[0].result.step;
  expect(resultAfter('That should do.')).toBe('7');
  expect(resultAfter('The timer lost a second at each tick. '.repeat(8))).toBe('3');
});

test('a commit that a later task squashed names its task, and is not listed', () => {
  const squash = [shell('git reset --soft HEAD~1'), shell('git commit -m "Add both"', '[main 9999999] Add both')];
  const [first] = tasks(
    prompt('Add a cart'),
    edit('a'),
    commit('Add the cart'),
    prompt('Write a guide'),
    edit('b'),
    squash,
  );
  expect(first).toMatchObject({ title: 'Add the cart', commits: [] });
});

test('a task has no lines that exceed the whole session’s', () => {
  const session = sessionOf([
    prompt('Add a cart'),
    edit('a'),
    commit('Add the cart'),
    prompt('Write a guide'),
    edit('a'),
  ]);
  const rewrite = (diff) => ({ edits: [{ path: 'a', action: 'modify', hunks: [{ diff }] }] });
  Object.assign(session.events[1], rewrite('-x\n+y\n+z\n'));
  Object.assign(session.events[4], rewrite('-z\n'));
  Object.assign(session.changes[0], { added: 1, removed: 1 });
  expect(tasksOf(session).map(({ lines }) => lines)).toEqual([null, { added: 0, removed: 1 }]);
});

test('commits that a rebase makes again neither cut a turn nor name it', () => {
  const goOn = (sha, subject) => shell('git rebase --continue', `[detached HEAD ${sha}] ${subject}\nRebasing (2/3)`);
  const turn = [
    ...work('a', 15),
    goOn('1111111', 'Add the old cart'),
    ...work('b', 15),
    goOn('2222222', 'Add the till'),
  ];
  expect(outline(prompt('Bring the branch up to date'), turn)).toEqual(['1 Bring the branch up to date']);
});

test('notes outside the project make no task of the rest of a turn', () => {
  const events = [prompt('Build it'), ...work('/p/a', 15), commit('Add the cart'), ...work('/notes/memory.md', 15)];
  expect(tasksOf(sessionOf(events, { project: '/p' }))).toHaveLength(1);
});

test.each([
  ['a question', prompt('Why is the glaze chart empty?\n\n/pictures/chart.png')],
  ['a bare command', { ...prompt('/review'), type: 'command', kind: 'slash', output: null }],
])('the instruction that led to the changes is the request, and not %s before it', (_, first) => {
  const [task] = tasks(
    first,
    reply('It has no data. Shall I add some?'),
    did('Fill the glaze chart with samples of every colour that we have sold this year', 'a'),
  );
  expect(task.asked.step).toBe('3');
});

test('a question that answers the assistant’s with another leaves the request as it was', () => {
  const asked = [prompt('Can we release it?'), reply('Which version should it be?')];
  expect(tasks(asked, did('Was the last one not 2.1 already?', 'a'))[0].asked.step).toBe('1');
});

test('a new plan after finished work is a task of its own', () => {
  const planned = [prompt('Think about gift cards'), call('plan', { plan: '# Sell gift cards' })];
  expect(starts(did('Write a guide to the shop', 'a'), planned)).toEqual(['1', '4']);
});

test('an approved plan is quoted and titled without the client’s preface', () => {
  const [task] = tasks(did('Implement the following plan:\n\n# Plan: Sell gift cards\n\nThey are wanted.', 'a'));
  expect(task).toMatchObject({ title: 'Sell gift cards', asked: { text: '# Sell gift cards\n\nThey are wanted.' } });
});

test('a list of alternatives is one question', () => {
  const [task] = tasks(
    prompt('Resize it'),
    reply('Which do you mean?\n- The old poster?\n- Or some other picture?'),
    prompt('yes'),
  );
  expect(task.decided[0].question).toMatch(/^Which do you mean/);
});

const stop = () => note('interrupt');

test('a remark on broken-off work is quoted as asked only if the commit speaks of it', () => {
  const askedAfter = (remark) =>
    tasks(
      [prompt('Build the shop'), edit('a'), commit('Add the shop front'), read('b'), stop()],
      [prompt(remark), edit('b'), commit('Price baskets in euros'), reply('Done.')],
    )[1]?.asked?.text;
  expect(askedAfter('By the way, you may use my cloud profile')).toBeUndefined();
  expect(askedAfter('Wait, the prices must be in euros')).toBe('Wait, the prices must be in euros');
});

test('approval in a full sentence is a decision, and no request', () => {
  const first = [prompt('Build the shop'), edit('a'), commit('Add the shop front'), reply('Shall I add a basket?')];
  expect(tasks(first, prompt('These ideas look good to me.'), edit('b'))[1]?.asked).toBeNull();
});

test('words that the user broke off are no result', () => {
  expect(
    tasks(prompt('Write a deploy script'), read('a'), reply('I am making three changes.'), stop())[0]?.result,
  ).toBeNull();
});

test('a bare command that did nothing gives way to the request after it', () => {
  const setting = { type: 'command', kind: 'slash', text: '/terse-mode', output: null };
  expect(outline(setting, reply('On.'), prompt('Review the landing page'), read('a'), reply('Two faults.'))).toEqual([
    '1 Review the landing page',
  ]);
});

test('a command that was typed as a prompt decides nothing', () => {
  expect(tasks(prompt('Write a guide'), reply('Shall I add an index too?'), prompt('/exit'))[0]?.decided).toEqual([]);
});

test('a commit that is made again does not name a second task', () => {
  expect(
    outline(
      [prompt('Build the shop'), edit('a'), commit('Add the shop front'), reply('Done.')],
      [prompt('Redo the history without the logs'), edit('b'), commit('Add the shop front')],
    ),
  ).toEqual(['1 Add the shop front', '5 Redo the history without the logs']);
});

test('an errand that is over is a task of its own', () => {
  const job = [prompt('Reword the pull request'), shell('gh pr edit 3 --body x'), reply('Reworded.')];
  expect(outline(job, prompt('Is the race in the cart real?'), edit('a'), reply('Mended.'))).toEqual([
    '1 Reword the pull request',
    '4 Is the race in the cart real?',
  ]);
});

test('later prompts that led to changes are listed, and nudges, talk and approvals are not', () => {
  const [task] = tasks(
    [prompt('Add a cart page'), edit('a'), reply('Added.')],
    [prompt('Where is the total worked out in all this?'), reply('In a.')],
    [prompt('Show the total in bold'), edit('a'), prompt('are you done?', { midTurn: true }), edit('a')],
    [prompt('and never round the prices', { midTurn: true }), edit('a'), reply('Done. Shall I add a test?')],
    [prompt('yes'), edit('a')],
  );
  expect(task?.followUps.map(({ text }) => text)).toEqual(['Show the total in bold', 'and never round the prices']);
});

test('a few words after an interruption steer the work that was broken off', () => {
  const earlier = [prompt('Mend the mailer'), edit('m'), commit('Mend the mailer'), reply('Done.')];
  const stopped = [prompt('Restyle the checkout form, with a dark theme'), read('a'), note('interrupt')];
  expect(tasks(earlier, stopped, prompt('use tailwind if you like'), edit('a'), reply('Done.'))).toMatchObject([
    { lastStep: '4' },
    { asked: { step: '5' }, followUps: [{ step: '8' }] },
  ]);
});

test('a prompt that was broken off and typed again is quoted as it was the second time', () => {
  const events = [prompt('Answer the review comment'), note('interrupt'), prompt('Check the review comment first')];
  expect(tasks(events, edit('a'), reply('Done.'))).toMatchObject([{ asked: { step: '3' }, followUps: [] }]);
});

test('a number is paired with the item that it chose, and a count is no choice', () => {
  const menu = [prompt('What is left to do?'), reply('1. Cache the menu\n2. **Mend** the rename')];
  expect(tasks(menu, prompt('2 seems best'))[0]?.decided).toMatchObject([{ question: '2. Mend the rename' }]);
  expect(tasks(menu, prompt('2 tests fail on my machine'))[0]?.decided).toEqual([]);
});

test('neither a small touch nor a remark on a background job replaces the report', () => {
  const work = [prompt('Add a cart page'), edit('a'), edit('b'), reply('The cart has a page. '.repeat(20))];
  const touch = [prompt('Name the tax too'), edit('a'), reply('Named.')];
  const woken = [note('automated'), reply('That was the earlier run.')];
  for (const later of [touch, woken]) expect(tasks(work, later)[0]?.result?.step).toBe('4');
});

test('a pull request that is asked for at length belongs to the commit before it', () => {
  const ask = prompt('now go back to main, pull the latest, and then make a branch and a pull request for all of this');
  const opening = [ask, ...reads(8), shell('gh pr create --title "Add the cart page"'), reply('Opened.')];
  expect(outline(prompt('Add a cart'), edit('a'), commit('Add the cart page'), reply('Done.'), opening)).toHaveLength(
    1,
  );
});

test('a job in which the record ends is a task, and takes no result from the one before it', () => {
  const done = [prompt('Add a cart'), edit('a'), commit('Add the cart page'), reply('Done.')];
  expect(tasks(done, prompt('Bring back the footer'), reply('Looking.'), reads(3))).toMatchObject([
    { result: { step: '4' } },
    { title: 'Bring back the footer', result: null },
  ]);
});

test('a result that answers another question stands after that question', () => {
  const [task] = tasks(
    prompt('Is the cart cached?'),
    reply('No.'),
    prompt('Where do I set the tax rate?'),
    reply('In a.'),
  );
  expect(task).toMatchObject({ asked: { step: '1' }, followUps: [{ step: '3' }], result: { step: '4' } });
});

test('talk after a commit does not take the place of its report', () => {
  const done = [prompt('Add a cart'), edit('a'), commit('Add the cart page'), reply('Added.')];
  const talk = [prompt('The shop also has a wish list'), ...reads(3), reply('It is kept apart. '.repeat(20))];
  expect(tasks(done, talk)[0]?.result?.step).toBe('4');
});

test('a request that only points at an image says so, and names no task', () => {
  const [task] = tasks(prompt('can we fix this?', { images: ['shot'] }), edit('/p/cart.js'), reply('Mended.'));
  expect(task).toMatchObject({ title: 'Changes to cart.js', asked: { hasImage: true } });
});

test('a request to commit what is already committed stays with that work', () => {
  const asking = [prompt('create a commit for the latest changes'), shell('git status'), reply('It is committed.')];
  const all = tasks(prompt('Add a cart'), edit('a'), reply('Added.'), asking, prompt('Drop the old config'), edit('b'));
  expect(all.map(({ asked }) => asked?.step)).toEqual(['1', '7']);
});

test('a request that changed only the cloud, or that the record ends in, is listed', () => {
  const cloud = [prompt('Give the role that permission too'), shell('aws iam put-role-policy'), reply('Given.')];
  const [task] = tasks(prompt('Add a cart'), edit('a'), reply('Added.'), cloud, prompt('It times out now'), read('a'));
  expect(task?.followUps.map(({ step }) => step)).toEqual(['4', '7']);
});

test('an objection that changed no file, and a last complaint that got no answer, are listed', () => {
  const objection = [prompt('That cannot be right, a request has one owner'), reply('Agreed.')];
  const [task] = tasks(prompt('Plan the policies'), reply('One for all.'), objection, prompt('e2e still fails'));
  expect(task?.followUps.map(({ step }) => step)).toEqual(['3', '5']);
});

test('the words after a pasted log are kept, and a log’s own last line is not taken for them', () => {
  const log = Array(6).fill('GET /cart 500 in 12ms').join('\n');
  expect(tasks(prompt(`${log}\nplease drop the third shop`))[0]?.asked?.afterPaste).toBe('please drop the third shop');
  expect(tasks(prompt(`${log}\nFinished all in 5.1 seconds`))[0]?.asked?.afterPaste).toBeUndefined();
});

test('a prompt that was taken back before any work gives way to another request', () => {
  const events = [prompt('Change the font to a newer one'), note('interrupt'), prompt('The buy button does nothing')];
  expect(tasks(events, edit('a'), reply('Mended.'))[0]?.asked?.step).toBe('3');
});

test('an answer that was taken back decides nothing, and the next one does', () => {
  const menu = [prompt('What is left to do?'), reply('1. Cache the menu\n2. Mend the rename')];
  const [task] = tasks(menu, prompt('2'), note('interrupt'), prompt('1'), edit('a'), reply('Cached.'));
  expect(task?.decided).toMatchObject([{ question: '1. Cache the menu', answer: '1' }]);
});
