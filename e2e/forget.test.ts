import { appendFileSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { findSessions } from '@vibe-replay/catalogue';
import { ownFiles } from '@vibe-replay/platform';
import { afterAll, expect, test } from 'vitest';
import { assistant, hostAt, removeScratch, scratch, user, writeFiles } from '../packages/discovery/src/testing.ts';
import { forgetOutdated, noteTranscript, transcriptsFolder } from '../packages/history/src/index.ts';
import { pathOf, sessionFiles, uuid } from '../packages/history/src/testing.ts';
import { vibeReplay } from './command.ts';

afterAll(removeScratch);

/** The bytes, and each zlib stream in them. */
function textsIn(bytes) {
  const texts = [bytes.toString('latin1')];
  for (let at = bytes.indexOf('x\x01'); at >= 0; at = bytes.indexOf('x\x01', at + 1)) {
    try {
      texts.push(inflateSync(bytes.subarray(at)).toString());
    } catch {}
  }
  return texts;
}

const cached = (home) =>
  readdirSync(ownFiles(hostAt(home)).cache, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .flatMap((entry) => textsIn(readFileSync(join(entry.parentPath, entry.name))))
    .join('\n');

const FILES = sessionFiles([
  [user('about zebrafish'), assistant('Yes')],
  [user('about quokkas'), assistant('Yes')],
]);

function indexed(files = FILES) {
  const home = scratch(files);
  expect(vibeReplay(['search', 'about'], { home }).status).toBe(0);
  expect(cached(home)).toContain('about zebrafish');
  return home;
}

test.each([[['list']], [['list', '--source', 'codex']], [['stats']], [['export', uuid(1)]]])(
  'a deleted session leaves every cache at %j',
  (args) => {
    const home = indexed();
    rmSync(join(home, pathOf(1)));
    vibeReplay(args, { home });
    expect(cached(home)).not.toContain('zebrafish');
    expect(cached(home)).toContain('"about quokkas');
  },
);

test('text that was removed from a session leaves the caches, though a filter passes over the session', () => {
  const home = indexed();
  writeFiles(home, sessionFiles([[user('about nothing in particular'), assistant('Yes')]]));
  vibeReplay(['list', '--source', 'codex'], { home });
  expect(cached(home)).not.toContain('zebrafish');
  expect(vibeReplay(['search', 'particular'], { home }).stdout).toContain('nothing in particular');
});

test('a configured root that is missing keeps its cache', () => {
  const root = join(scratch(), 'mount');
  writeFiles(root, FILES);
  const home = indexed({ '.config/vibe-replay/config.json': JSON.stringify({ roots: [root] }) });
  renameSync(root, `${root}-away`);
  vibeReplay(['search', 'about'], { home });
  expect(cached(home)).toContain('about zebrafish');
});

test('a transcript outlasts new steps, but not the removal of text', async () => {
  const home = scratch(FILES);
  const host = hostAt(home);
  const listing = (await findSessions(host)).listings.find(({ id }) => id === uuid(1));
  writeFiles(transcriptsFolder(host), { 'a.md': 'zebrafish' });
  noteTranscript(host, listing, join(transcriptsFolder(host), 'a.md'));
  const left = async () => {
    await forgetOutdated(host, (await findSessions(host)).listings);
    return readdirSync(transcriptsFolder(host));
  };
  appendFileSync(listing.path, '{}\n');
  expect(await left()).toEqual(['a.md']);
  writeFileSync(listing.path, readFileSync(listing.path, 'utf8').replace('zebrafish', 'something much longer'));
  expect(await left()).toEqual([]);
});
