import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { findSessions } from '@vibe-replay/catalogue';
import { afterAll, expect, test } from 'vitest';
import { NO_PROGRESS } from '../../kit/source.ts';
import { openFile } from '../../listing/open.ts';
import { FIXTURES, hostAt, removeScratch, scratch } from '../../testing.ts';
import { open } from '../testing.ts';
import { cline } from './index.ts';
import { API, FOLDERS, jsonFolder, loadFiles, SDK, STORAGE, shown, textOf, UI } from './testing.ts';

afterAll(removeScratch);

const placesOf = async (source, host) =>
  (await findSessions(host, { source })).bySource[0].places.map(({ path }) => path);
const find = async (home) => (await findSessions(hostAt(home, { env: { VIBE_REPLAY_HOME: scratch() } }))).listings;

test('each system has its own places, and variables move them', async () => {
  expect(await placesOf('cline', hostAt('C:\\Users\\Sam', { platform: 'win32' }))).toEqual([
    'C:\\Users\\Sam\\AppData\\Roaming\\Code\\User\\globalStorage\\saoudrizwan.claude-dev\\tasks',
    'C:\\Users\\Sam\\.cline\\data\\tasks',
    'C:\\Users\\Sam\\.cline\\data\\sessions',
  ]);
  expect(await placesOf('roo', hostAt('/Users/sam', { platform: 'darwin' }))).toEqual([
    '/Users/sam/Library/Application Support/Code/User/globalStorage/rooveterinaryinc.roo-cline/tasks',
    '/Users/sam/.vscode-mock/global-storage/tasks',
  ]);
  const moved = async (env) => (await placesOf('cline', hostAt('/home/sam', { env }))).slice(1);
  expect(await moved({ CLINE_DIR: '/a' })).toEqual(['/a/data/tasks', '/a/data/sessions']);
  expect(await moved({ CLINE_DIR: '/a', CLINE_DATA_DIR: '/b', CLINE_SESSION_DATA_DIR: '/c' })).toEqual([
    '/b/tasks',
    '/c',
  ]);
});

test('Roo Code’s storage setting is followed', async () => {
  const store = jsonFolder({ [`tasks/t1/${UI}`]: textOf(FOLDERS.roo, UI) });
  const settings = `{\n// moved\n"roo-cline.customStoragePath": ${JSON.stringify(store)},\n}`;
  expect(await find(scratch({ '.config/Cursor/User/settings.json': settings }))).toMatchObject([
    { id: 't1', source: 'roo' },
  ]);
});

test.each(['cline', 'roo', 'kilo'])('a copy of the parts of a %s listing gives the same session', async (source) => {
  const listings = await find(join(FIXTURES, source, 'home'));
  expect(listings.map(({ id }) => id).sort()).toEqual(
    Object.keys(JSON.parse(textOf(FIXTURES, source, 'expected.json'))).sort(),
  );
  for (const listing of listings) {
    const mirror = scratch();
    const parts = (await listing.parts()).map(({ path }) => path);
    for (const path of parts) cpSync(path, join(mirror, path));
    expect(parts.map((path) => basename(path))).not.toContain('taskHistory.json');
    for (const path of parts) expect(await open(join(mirror, path))).toEqual(await listing.load(NO_PROGRESS));
    expect(listing).toMatchObject({ source, project: '/home/dev/shop-api' });
  }
});

test.each([
  ['cline', FOLDERS.xml],
  ['roo', FOLDERS.roo],
  ['kilo', FOLDERS.kilo],
])('a renamed copy of a %s file is known by its content', async (source, folder) => {
  expect((await loadFiles({ 'copy.txt': `\ufeff${textOf(folder, UI)}` })).source).toBe(source);
  // Kilo Code's API file is exactly Roo Code's.
  expect((await loadFiles({ 'copy.txt': textOf(folder, API) })).source).toBe(source === 'kilo' ? 'roo' : source);
});

test('the place outranks the content, and the oldest file name is read', async () => {
  const path = 'kilocode.kilo-code/tasks/t1/claude_messages.json';
  expect(await loadFiles({ [path]: textOf(FOLDERS.roo, UI) })).toMatchObject({ id: 't1', source: 'kilo' });
});

test.each([
  [UI, '{"en":{}}'],
  [API, '[{"role":"user","content":"Hi"}]'],
  ['a.messages.json', '{"sessionId":"a","messages":[]}'],
  ['b', '\0\x01['],
])('a foreign %s is not claimed', async (name, content) =>
  expect(await cline.open(join(scratch({ [name]: content }), name), {})).toBeNull(),
);

test('the index gives a project that the task lacks, and by path stands for its tasks', async () => {
  const root = jsonFolder({
    [`tasks/1/${UI}`]: shown(['task', 'Go']),
    'state/taskHistory.json': [{ id: '1', cwdOnTaskInitialization: '/srv/app' }],
  });
  const listings = await openFile(join(root, 'state/taskHistory.json'), hostAt(root));
  expect(listings).toMatchObject([{ id: '1', project: '/srv/app' }]);
  expect(await listings[0].parts()).toContainEqual({ path: join(root, 'state/taskHistory.json') });
});

test('a task that is in both formats is listed once, from the one that went on', async () => {
  const id = basename(FOLDERS.xml);
  const seed = JSON.parse(textOf(FOLDERS.xml, API)).map(({ ts, ...message }) => message);
  const later = JSON.parse(textOf(`${SDK}.messages.json`)).messages.slice(-1);
  const homeWith = (messages) =>
    jsonFolder({
      [`${STORAGE}/saoudrizwan.claude-dev/tasks/${id}/${UI}`]: textOf(FOLDERS.xml, UI),
      [`.cline/data/sessions/${id}/${id}.json`]: { session_id: id, metadata: { migratedFromLegacyTask: true } },
      [`.cline/data/sessions/${id}/${id}.messages.json`]: {
        agent: 'lead',
        updated_at: '2027-01-01T00:00:00Z',
        messages,
      },
    });
  expect((await find(homeWith(seed))).map((listing) => [basename(listing.path), cline.resume(listing)])).toEqual([
    [UI, null],
  ]);
  const listings = await find(homeWith([...seed, ...later]));
  expect(listings.map(cline.resume)).toEqual([['cline', '--id', id]]);
  const { events } = await listings[0].load(NO_PROGRESS);
  expect(events.filter(({ type }) => type === 'tool' || type === 'prompt')).toHaveLength(6);
});
