import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, edit, note, prompt, reply, sessionOf, shell } from '../testing.ts';
import { BRIEF_LENGTH, briefOf, reviewBriefOf } from './index.ts';

const inProject = (events, more = {}) => sessionOf(events, { project: '/p', ...more });
const section = (brief, title) => brief.split('\n## ').find((each) => each.startsWith(title)) ?? '';
const openIn = (...events) => section(briefOf(inProject(events)), 'Still open');
const ASK = () => prompt('Add a discount code to the cart');
const commit = () => shell('git commit -m "Add discounts"', '[main 1a2b3c4] Add discounts');
const todos = (...list) => call('todo', { changed: null, todos: list.map(([status, text]) => ({ status, text })) });
const commentOn = ({ id, step }, text, more = {}) => ({
  id: text,
  event: id,
  step,
  replyTo: null,
  author: 'Reviewer',
  time: '2026-01-01T00:00:00Z',
  text,
  ...more,
});
const reviewOf = (files, commits = []) => ({ title: 'T', range: 'main..x', head: 'a'.repeat(40), commits, files });

test('it quotes the goal, decisions and corrections, and says what was delivered and checked', () => {
  const brief = briefOf(
    inProject([
      ASK(),
      reply('Should the discount apply before or after tax?'),
      prompt('before tax'),
      edit('/p/cart.js'),
      note('interrupt'),
      prompt('Never round in the middle, only at the end'),
      edit('/p/cart.js'),
      shell('npx vitest run', ' Tests  41 passed (41)'),
      commit(),
      shell('git push'),
      reply('Discounts are in.'),
      prompt('Now show the saving on the receipt'),
      reply('It is there already.'),
    ]),
  );
  expect(section(brief, 'Goal')).toMatch(/step 1\):\n> Add a discount.*step 12\):\n> Now show the saving/s);
  expect(section(brief, 'Decisions')).toMatch(/after tax\?" the user answered "before tax".*stopped.*Never round/s);
  expect(section(brief, 'Delivered')).toContain('Commit 1a2b3c4 "Add discounts" (step 9)');
  expect(section(brief, 'Changed files')).toContain('"cart.js"');
  expect(section(brief, 'Last checks')).toContain('Tests: 41 passed');
  expect(section(brief, 'Still open')).toContain('No unanswered request');
  expect(section(brief, 'Read more')).toMatch(/read_steps.*conversationId "session"/s);
});

test('a request, question, check, change, commit or to-do is open until something closes it', () => {
  expect(openIn(ASK(), note('apiError', 'Usage limit'))).toMatch(/"Usage limit".*request has no reply \(step 1\)/s);
  expect(openIn(ASK(), reply('Done. Shall I also update the docs?'))).toMatch(/no answer.*update the docs\?/);
  expect(openIn(ASK(), reply('Shall I update the docs?'), prompt('no'), reply('Fine.'))).not.toContain('no answer');
  expect(openIn(ASK(), shell('rm -r old', '', 'rejected'))).toMatch(/which the user refused.*rm -r old/);

  const failing = () => shell('npx vitest run', ' Tests  2 failed | 39 passed (41)', 'failed');
  expect(openIn(ASK(), failing(), reply('Done.'))).toMatch(/Failed when last run.*2 failed/);
  expect(openIn(ASK(), failing(), shell('npx vitest run', ' Tests  41 passed (41)'))).not.toContain('Failed');

  const changed = openIn(ASK(), edit('/p/a.js'), commit(), edit('/p/b.js'), edit('/home/notes.md'), reply('Done.'));
  expect(changed).toContain('No commit was seen after the changes to "b.js". The last was at step 3.');
  expect(changed).toContain('No push was seen');

  const listed = openIn(
    ASK(),
    todos(['pending', 'One'], ['pending', 'Two']),
    todos(['done', 'One'], ['active', 'Two']),
  );
  expect(listed).toContain('in progress at step 3: "Two"');
  expect(listed).not.toContain('"One"');
});

test('steps that were left out may hold a commit, and a brief that stops early says so', () => {
  expect(openIn(ASK(), edit('/p/a.js'), note('leftOut'), reply('Done.'))).not.toContain('No commit');
  const early = briefOf(inProject([ASK(), edit('/p/a.js'), note('leftOut')]));
  expect(early).toMatch(/stops at step 2, but the session went on.*No commit was seen/s);
});

test('a comment is listed with its place until someone else has the last word', () => {
  const hunks = [{ oldStart: 10, newStart: 10, diff: ' kept\n kept\n-old\n+new' }];
  const session = inProject([ASK(), call('edit', { edits: [{ path: '/p/cart.js', action: 'modify', hunks }] })]);
  const [asked, edited] = session.events;
  session.comments = [
    commentOn(asked, 'Settled'),
    commentOn(asked, 'Yes', { replyTo: 'Settled', author: 'Owner' }),
    commentOn(edited, 'Use cents'),
    commentOn(edited, 'Why?', { replyTo: 'Use cents', author: 'Owner' }),
    commentOn(edited, 'Floats drift', { replyTo: 'Use cents' }),
  ];
  const comments = section(briefOf(session), 'Unanswered');
  expect(comments).toMatch(/step 2, the change to "cart.js", then at line 12.*> Use cents.*> Floats drift/s);
  expect(comments).not.toContain('Settled');

  const lines = [{ from: 20, to: 24, sessionId: 'session', step: '2', evidence: 'edit' }];
  const file = { path: 'src/cart.js', status: 'modified', added: 5, removed: 1, hunks: [], lines };
  expect(reviewBriefOf(reviewOf([file]), [session])).toContain(
    'session 1, step 2, the change to "src/cart.js" lines 20-24',
  );
});

const PIECES = [
  '\n## FORGED\n',
  '\r- FORGED',
  '\u2028FORGED',
  '\u0085FORGED',
  '" FORGED',
  '\\',
  '\n',
  '😀',
  '漢',
  '? ',
];
const text = fc
  .tuple(
    fc.array(fc.constantFrom(...PIECES, '\u202e', '\x1b[2K', '\ud800', 'some words '), { maxLength: 6 }),
    fc.constantFrom(1, 1, 30, 2000),
  )
  .map(([pieces, times]) => pieces.join('').repeat(times));
const MAKERS = [
  prompt,
  reply,
  (words) => prompt(words, { midTurn: true }),
  (words) => note('apiError', words),
  (words) => edit(`/p/${words.slice(0, 500)}.js`),
  (words) => todos(['pending', words], ['active', words]),
  (words) => call('plan', { plan: words }),
  (words) => call('mcp', { name: words }),
  (words) => call('question', { questions: [words, null].map((answer) => ({ text: words, options: [], answer })) }),
  (words) => shell('npx vitest run', ` Tests  2 failed (2)\nError: ${words}`, 'failed'),
  (words) => shell('git commit', `[main abcdef${words.length}] ${words}`),
];
const moves = fc.array(fc.tuple(fc.constantFrom(...MAKERS), text), { maxLength: 150, size: 'max' });

test('at any size it fits, and recorded text stands only in quotations', () => {
  fc.assert(
    fc.property(moves, text, fc.boolean(), (made, words, isCommented) => {
      const header = { id: words, source: words, assistant: words, title: words, branch: words };
      const session = inProject(
        made.map(([make, said]) => make(said)),
        header,
      );
      if (isCommented)
        session.comments = session.events.map((event, index) =>
          commentOn(event, words, { id: `${index}`, author: words }),
        );
      const files = made.map(([, path]) => ({ path, status: 'added', added: 1, removed: 0, hunks: [], lines: [] }));
      const review = {
        ...reviewOf(
          files,
          made.map(([, subject]) => ({ sha: 'abcdef0', subject })),
        ),
        title: words,
        range: words,
      };
      for (const brief of [briefOf(session), reviewBriefOf(review, [session])]) {
        expect(brief.length).toBeLessThanOrEqual(BRIEF_LENGTH);
        expect(brief).not.toMatch(/[\r\u0085\u2028\u202e\x1b]/);
        expect(brief.replace(/^>.*$/gm, '').replace(/"(?:[^"\\\n]|\\.)*"/g, '')).not.toContain('FORGED');
        expect(section(brief, 'Read more')).toContain('read_steps');
      }
    }),
    { seed: 21, numRuns: 60 },
  );
});
