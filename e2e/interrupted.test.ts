import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { removeScratch, scratch } from '../packages/discovery/src/testing.ts';
import { COMMAND, cleanEnv, recordedHome, vibeReplay } from './command.ts';
import { beforePlacing, killedBeforePlacing } from './interrupt.ts';

afterAll(removeScratch);

test.each([
  ['replay.html', ({ cwd }) => cwd],
  ['catalogue.json', ({ home }) => join(home, '.cache/vibe-replay')],
])('the next run removes what one killed while writing %s left', (name, folderOf) => {
  const where = { home: recordedHome(), cwd: scratch() };
  const leftovers = () => readdirSync(folderOf(where)).filter((each) => each.endsWith('.tmp'));
  expect(vibeReplay(['latest'], { ...where, env: killedBeforePlacing(name) }).signal).toBe('SIGKILL');
  expect(leftovers()).toHaveLength(1);
  expect(vibeReplay(['latest'], where).status).toBe(0);
  expect(leftovers()).toEqual([]);
});

test('a site’s index keeps the replay that another run added meanwhile', () => {
  const where = { home: recordedHome(), cwd: scratch() };
  const other = JSON.stringify([COMMAND, 'export', 'f1c7', '-f', 'site']);
  const code = `to.endsWith('index.html') || require('node:child_process').execFileSync(process.execPath, ${other}, { env: ${JSON.stringify(cleanEnv(where.home))} })`;
  const { stderr } = vibeReplay(['export', 'd3e0', '-f', 'site'], { ...where, env: beforePlacing('.html', code) });
  expect(stderr).toContain('lists 2.');
});
