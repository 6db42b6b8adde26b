import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { marked } from 'marked';
import { afterAll, expect, test } from 'vitest';
import { removeScratch } from '../packages/discovery/src/testing.ts';
import { ROOT, vibeReplay } from './command.ts';

afterAll(removeScratch);

const MANUAL = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', 'CHANGELOG.md', ...MANUAL.map((name) => `docs/${name}`)];

/** Flags that the docs name, but that belong to npm, an editor or a development script. */
const FOREIGN_FLAGS = ['--allow-git', '--install-links', '--ignore-scripts', '--user-data-dir', '--only'];
const OTHER_PROGRAM = /^(ccusage@\d+|npm|npx|node|git|gh|claude|cursor-agent|gemini|opencode|cline|kilo|copilot|pi) /;

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(join(ROOT, page), 'utf8')), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

const anchorOf = (heading) =>
  heading.text
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];

/** The flags in the help of a command and of all its subcommands. */
function flagsInHelp(command) {
  const { stdout } = vibeReplay([...command, '--help']);
  const listing = command.length === 0 ? stdout.split('Arguments:')[0] : stdout.split('Commands:')[1]?.split('\n\n')[0];
  const names = [...(listing ?? '').matchAll(/^ {2}([a-z][a-z-]*) /gm)].map((match) => match[1]);
  const subcommands = names.filter((name) => name !== 'help');
  return [...flagsIn(stdout), ...subcommands.flatMap((name) => flagsInHelp([...command, name]))];
}

test.each(PAGES)('every relative link and anchor in %s resolves', (page) => {
  const links = tokensOf(page, 'link', 'image').map((link) => link.href);
  const broken = links.filter((href) => {
    if (/^[a-z]+:/.test(href)) return false;
    const [file, anchor] = href.split('#');
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(join(ROOT, target))) return true;
    return anchor !== undefined && !tokensOf(target, 'heading').map(anchorOf).includes(anchor);
  });
  expect(broken).toEqual([]);
});

test('every flag that the docs name is in the help of a command', { timeout: 120_000 }, () => {
  const known = new Set([...flagsInHelp([]), ...FOREIGN_FLAGS]);
  const named = PAGES.flatMap((page) => tokensOf(page, 'code', 'codespan'))
    .flatMap((code) => code.text.split('\n'))
    .filter((line) => !OTHER_PROGRAM.test(line))
    .flatMap((line) => flagsIn(line.split(/ [#|] /)[0]));
  expect(named).toContain('--share-more');
  expect(named.filter((flag) => !known.has(flag))).toEqual([]);
});
