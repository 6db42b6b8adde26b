import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { hostAt, removeScratch, scratch } from '../testing.ts';
import { readConfig } from './config.ts';

afterAll(removeScratch);

const FILE = '.config/vibe-replay/config.json';
const read = (content) => readConfig(hostAt(scratch({ [FILE]: content })));
const RULES = '{"redact": {"literals": ["Müller"]}}';

test.each([
  ['{"Redact": {"literals": ["a"]}}', '"Redact"'],
  ['{"literals": ["a"]}', '"literals"'],
  ['{"redact": {"pattern": ["a"]}}', '"pattern"'],
  ['{"prices": {"redact": {"literals": ["a"]}}}', 'prices.redact'],
  ['{"redact": {"literals": ["a"]},\n"redact": {}}', 'redact: this key is given again on line 2'],
  ['{"redact": {"literals": ["a"], "liter\\u0061ls": []}}', 'redact.literals: this key is given again'],
  ['{"redact": {"patterns": ["\\bACME\\b"]}}', 'redact.patterns.0: JSON reads \\b as a control character'],
  ['{"redact": {"patterns": ["a", "CORP\\frank"]}}', 'redact.patterns.1: JSON reads \\f'],
  ['{"redact": {"literals": ["CORP\\tom"]}}', 'write two: \\\\t'],
  ['{"archive": "D:\\backup"}', 'archive: JSON reads \\b'],
  [Buffer.from(RULES, 'latin1'), 'not UTF-8'],
  [Buffer.from(`\ufeff${RULES}`, 'utf16le'), 'not UTF-8'],
  [Buffer.from('{}', 'utf16le'), 'not UTF-8'],
])('refuses faulty file %#, and names it and the cause', async (content, cause) => {
  const { message } = await read(content).catch((error) => error);
  expect(message).toContain('config.json');
  expect(message).toContain(cause);
});

test('a broken link is not taken for no file', async () => {
  const home = scratch();
  mkdirSync(dirname(join(home, FILE)), { recursive: true });
  symlinkSync(join(home, 'dotfiles/config.json'), join(home, FILE));
  await expect(readConfig(hostAt(home))).rejects.toThrow(/config.json: no such file/);
});

test('takes every documented key, after a byte order mark', async () => {
  const price = { input: 1, output: 2, cacheRead: 0.1, cacheWrite: 1, cacheWrite1h: 2, fast: 6 };
  const config = {
    archive: 'D:\\backup',
    roots: ['team=~/team'],
    prices: { one: price, two: price },
    redact: { literals: ['Müller', 'two\r\nlines'], patterns: ['\\bACME\\b', '[^\n\t]x'], exceptions: ['a@b.io'] },
  };
  expect(await read(`\ufeff${JSON.stringify(config)}`)).toEqual(config);
});
