import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import {
  assistant,
  PIXEL,
  removeScratch,
  scratch,
  tool,
  toolResult,
  toolUse,
  user,
  writeFiles,
} from '../packages/discovery/src/testing.ts';
import { replayName } from '../packages/export/src/site/index.ts';
import { pathOf, sessionFiles, uuid } from '../packages/history/src/testing.ts';
import { decodedReplay, exported, filesIn, vibeReplay } from './command.ts';

afterEach(removeScratch);

const CONFIG = '.config/vibe-replay/config.json';
const PASSWORD = 'Zx7qLm2Pw9Rt';
const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PIXEL } };
const edit = { file_path: '/srv/app/a.js', old_string: 'two', new_string: 'three' };
const edited = {
  filePath: edit.file_path,
  originalFile: 'one\ntwo\n',
  structuredPatch: [{ oldStart: 2, oldLines: 1, newStart: 2, newLines: 1, lines: ['-two', '+three'] }],
};
const WORK = [
  user([{ type: 'text', text: 'Mend the cart' }, image]),
  assistant([{ type: 'thinking', thinking: 'Hmm' }]),
  tool('Bash', { command: 'cat notes' }, 'Made for Acme and Globex\nby ann@corp.io'),
  tool('Edit', edit, 'Done', { toolUseResult: edited }),
  user('And the till'),
  assistant('Mended'),
];
const GROWN = [...WORK, user('One more thing for Acme')];

function newSite(sessions = [WORK]) {
  const home = scratch(sessionFiles(sessions));
  const folder = join(scratch(), 'site');
  const env = { VIBE_REPLAY_PASSPHRASE: 'long enough' };
  const pageOf = (number) => join(folder, replayName({ source: 'claude-code', id: uuid(number) }));
  return {
    home,
    folder,
    env,
    page: pageOf(1),
    pageOf,
    add: (...args) => vibeReplay(['export', '-f', 'site', '-o', folder, ...args], { home, env }),
    grow: (records = GROWN) => writeFiles(home, sessionFiles([records])),
    text: () =>
      Object.keys(filesIn(folder))
        .map((file) => decodedReplay(join(folder, file)))
        .join('\n'),
  };
}

test.each([
  ['--steps 1-3', '', 'steps'],
  ['--steps 1-3', '--steps 2-4', 'steps'],
  ['--turns 2', '', 'steps'],
  ['--omit thinking', '', 'content'],
  ['--omit tool-output', '--omit thinking', 'content'],
  ['--omit file-contents', '', 'content'],
  ['--omit images', '', 'images'],
  ['', '--with-files', 'whole files'],
  ['--redact Acme', '', 'masked text'],
  ['--redact Acme', '--redact Globex', 'masked text'],
  ['--redact Acme', '--redact Made', 'masked text'],
  ['', '--no-redact', 'masked text'],
])('a copy made with "%s" is replaced by "%s" only when asked', (first, second, what) => {
  const { add, page } = newSite();
  const run = (flags) => add(uuid(1), ...flags.split(' ').filter(Boolean));
  run(first);
  const before = readFileSync(page, 'utf8');
  expect(run(`${second} --yes`)).toMatchObject({ status: 1, stderr: expect.stringContaining(`would show ${what}`) });
  expect(readFileSync(page, 'utf8')).toBe(before);
  expect(run(`${second} --share-more`).status).toBe(0);
  expect(readFileSync(page, 'utf8')).not.toBe(before);
});

test.each([
  [[]],
  [['--omit', 'thinking,tool-output,images']],
  [['--redact', 'Acme']],
  [['--with-files']],
  [['--encrypt']],
])('a session that has grown is updated with the same options: %j', (flags) => {
  const { add, grow, page, env } = newSite();
  add(...flags);
  grow();
  expect(add(uuid(1), ...flags).status).toBe(0);
  expect(exported([page], { env }).events.at(-1).text).toContain('One more thing');
});

test('a call that was still running gets its result', () => {
  const running = [user('Go'), toolUse('t1', 'Bash', { command: `DB_PASSWORD=${PASSWORD} make` })];
  const { add, grow, text } = newSite([running]);
  add('--omit', 'thinking');
  grow([...running, toolResult('t1', 'All built')]);
  add('--omit', 'thinking');
  expect(text()).toContain('All built');
});

test('an update may always share less', () => {
  const { add } = newSite();
  add('--with-files');
  for (const flags of ['--redact Acme', '--redact Acme --redact Made --steps 1-4', '--steps 1,4 --omit images'])
    expect(add(uuid(1), ...flags.split(' ')).status).toBe(0);
});

test('a bulk export keeps an excerpt, says so, and updates the rest', () => {
  const { add, grow, pageOf } = newSite([WORK, WORK]);
  add(uuid(1));
  add(uuid(2), '--turns', '1');
  const excerpt = readFileSync(pageOf(2), 'utf8');
  grow();
  expect(add()).toMatchObject({ status: 0, stderr: expect.stringMatching(/was kept.*Wrote 1 replay; kept 1/s) });
  expect(readFileSync(pageOf(2), 'utf8')).toBe(excerpt);
  expect(decodedReplay(pageOf(1))).toContain('One more thing');
});

test('a text stays masked when its rule is removed, also where only new steps would show it', () => {
  const { add, grow, home, text } = newSite();
  writeFiles(home, { [CONFIG]: JSON.stringify({ redact: { patterns: ['Ac[m]e'] } }) });
  expect(add().status).toBe(0);
  rmSync(join(home, CONFIG));
  grow();
  for (const flags of [[], ['--turns', '3'], ['--omit', 'tool-output']]) expect(add(...flags).status).toBe(0);
  expect(text()).not.toContain('Acme');
});

test('a replaced title stays while the session is updated', () => {
  const { add, grow, folder, page } = newSite();
  add('-t', 'Chosen');
  grow();
  add();
  expect(exported([page]).title).toBe('Chosen');
  expect(decodedReplay(page)).toContain('One more thing');
  expect(filesIn(folder)['index.html']).not.toContain('Mend the cart');
});

test('a copy that was put in the place of a replay is kept, and the index follows it', () => {
  const { add, page, text } = newSite();
  add();
  const copy = join(scratch(), 'copy.html');
  vibeReplay(['export', page, '--redact', 'the cart', '-o', copy]);
  writeFileSync(page, readFileSync(copy));
  expect(add().status).toBe(0);
  expect(text()).not.toContain('Mend the cart');
});

test('an encrypted copy is not decrypted, nor widened, nor replaced under another passphrase', () => {
  const { add, env, page } = newSite();
  add('--encrypt', '--turns', '1');
  const before = readFileSync(page, 'utf8');
  for (const flags of [[], ['--share-more'], ['--encrypt'], ['--decrypt']])
    expect(add(...flags)).toMatchObject({ status: 0, stderr: expect.stringContaining('kept 1') });
  env.VIBE_REPLAY_PASSPHRASE = 'another one';
  expect(add('--encrypt').stderr).toContain('another passphrase');
  expect(readFileSync(page, 'utf8')).toBe(before);
  add('--decrypt', '--share-more');
  expect(decodedReplay(page)).toContain('And the till');
});

test('an encrypted input stays encrypted, with nothing of it in the index', () => {
  const { add, home, env, page, text } = newSite();
  const input = join(scratch(), 'locked.html');
  vibeReplay(['export', uuid(1), '--encrypt', '-o', input], { home, env });
  expect(add(input).status).toBe(0);
  expect(text()).not.toContain('Mend the cart');
  expect(exported([page], { env }).title).toBe('Mend the cart');
  add(input, '--decrypt');
  expect(text()).toContain('Mend the cart');
});

// The second session's title is cut in the middle of the password.
const SHARING = [
  [user(`DB_PASSWORD=${PASSWORD}`)],
  [user(`${'log in '.repeat(13)}${PASSWORD} please`), assistant('In')],
];

test.each([[[[]]], [[[1, 2]]], [[[2, 1]]], [[[1], [2]]], [[[2], [1]]]])(
  'a secret of one session is masked in all and in the index, with the runs %j',
  (runs) => {
    const { add, text } = newSite(SHARING);
    for (const numbers of runs) expect(add(...numbers.map(uuid)).status).toBe(0);
    expect(text()).toContain('[masked:secret] please');
    expect(text()).not.toContain(PASSWORD.slice(0, 5));
  },
);

test('an excerpt that is masked again stays an excerpt, and masked when the other session is gone', () => {
  const { add, home, pageOf, text } = newSite(SHARING);
  add(uuid(2), '--steps', '1');
  add();
  rmSync(join(home, pathOf(1)));
  expect(add(uuid(2), '--steps', '1').stderr).toContain('would show masked text');
  expect(exported([pageOf(2)]).events.map(({ type }) => type)).toEqual(['prompt', 'notice']);
  expect(text()).not.toContain(PASSWORD.slice(0, 5));
});

test.skipIf(process.platform === 'win32')('an unmasked site is private to the user', () => {
  const { add, folder, page } = newSite();
  add('--no-redact');
  for (const path of [page, join(folder, 'index.html')]) expect(statSync(path).mode & 0o777).toBe(0o600);
});
