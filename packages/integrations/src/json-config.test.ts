import { chmodSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hostAt, removeScratch, scratch } from '@vibe-replay/discovery/testing';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { assistantHooks, mcpEntries, refuseTemporary } from './index.ts';
import { JsonDocument } from './json-document.ts';
import { withReceipts } from './receipts.ts';
import { UserFile } from './user-file.ts';

afterAll(removeScratch);

const launcher = { node: process.execPath, script: join(scratch({ 'vibe-replay.cjs': '' }), 'vibe-replay.cjs') };
const moved = { node: "/gone/it's ‘$old’/node", script: '/gone/a b/vibe-replay.cjs' };
const [SETTINGS, CURSOR] = ['.claude/settings.json', '.cursor/hooks.json'];

function setUp(files = {}, more = {}) {
  const home = scratch(files);
  const host = hostAt(home, { env: { VIBE_REPLAY_HOME: scratch() }, ...more });
  const [[claude, cursor, windsurf], [claudeMcp, cursorMcp]] = [assistantHooks(host), mcpEntries(host)];
  return { home, host, claude, cursor, windsurf, claudeMcp, cursorMcp };
}
const textOf = ({ path }) => readFileSync(path, 'utf8');
const jsonOf = (integration) => JSON.parse(textOf(integration));

test('removing what was added gives back any document, byte for byte', () => {
  const layouts = fc.tuple(fc.constantFrom('', '  ', '\t'), fc.constantFrom('\n', '\r\n'));
  const lists = fc.array(fc.jsonValue({ maxDepth: 2 }));
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })), lists, layouts, (own, items, [gap, eol]) => {
      const text = JSON.stringify({ own, items }, null, gap).replaceAll('\n', eol);
      const document = new JsonDocument(text, 'file');
      document.set(['own', 'a key of our own'], { a: [1] });
      document.append(['items'], { b: 2 });
      expect(JSON.parse(document.text).items.at(-1)).toEqual({ b: 2 });
      document.remove(['own', 'a key of our own']);
      document.remove(['items', items.length]);
      expect(document.text).toBe(text);
    }),
    { seed: 1 },
  );
});

test('the second of two uninstalls at once finds nothing to do, and makes no file', async () => {
  const { home, host, cursor } = setUp();
  await cursor.install(launcher);
  const both = await withReceipts(host, () => [cursor.uninstall(), cursor.uninstall()]);
  expect((await Promise.all(both)).map(({ outcome }) => outcome).sort()).toEqual(['removed', 'unchanged']);
  expect(readdirSync(home)).toEqual([]);
});

test('each client gets its own shape, and uninstalling removes the files and folders that were made', async () => {
  const { home, host: _, ...all } = setUp();
  for (const each of Object.values(all)) expect(await each.install(launcher)).toEqual({ outcome: 'installed' });
  const command = expect.stringContaining(`${launcher.script} hooks run`);
  const [handler, server] = [
    { command, timeout: 5 },
    { type: 'stdio', command: launcher.node, args: [launcher.script, 'mcp'] },
  ];
  const group = { hooks: [{ type: 'command', ...handler }] };
  expect(jsonOf(all.claude)).toEqual({ hooks: { Stop: [group], SessionEnd: [group] } });
  expect(jsonOf(all.cursor)).toEqual({ version: 1, hooks: { stop: [handler], sessionEnd: [handler] } });
  expect(jsonOf(all.windsurf)).toEqual({ hooks: { post_cascade_response_with_transcript: [{ command }] } });
  for (const each of [all.claudeMcp, all.cursorMcp])
    expect(jsonOf(each)).toEqual({ mcpServers: { 'vibe-replay': server } });
  for (const each of Object.values(all).reverse()) expect(await each.uninstall()).toEqual({ outcome: 'removed' });
  expect(readdirSync(home)).toEqual([]);
});

test.each([
  '',
  '{ }',
  '{"hooks":{}}',
  '{"version":1,"hooks":{"Stop":[],"stop":[ ]}}\n',
  '{"hooks":1,"hooks":{"stop":[{"command":"npx other hooks run"}]},"big":12345678901234567890.0}',
  '{\r\n\t"hooks": {\r\n\t\t"Stop": [{ "hooks": [{ "type": "command", "command": "say \\u00e9" }] }]\r\n\t}\r\n}',
])('installing twice and uninstalling leaves %j as it was', async (text) => {
  const { claude, cursor, claudeMcp } = setUp({ [SETTINGS]: text, [CURSOR]: text, '.claude.json': text });
  for (const each of [claude, cursor, claudeMcp]) {
    await each.install(launcher);
    expect(JSON.stringify(jsonOf(each))).toContain(launcher.script);
    expect(await each.install(launcher)).toEqual({ outcome: 'unchanged' });
    await each.uninstall();
    expect(textOf(each)).toBe(text);
  }
});

test('what the user adds after installing survives a repair and uninstalling', async () => {
  const { claude, cursor, cursorMcp } = setUp();
  const edit = async (each, change) => {
    await each.install(moved);
    const value = jsonOf(each);
    change(value);
    writeFileSync(each.path, JSON.stringify(value));
    await each.install(launcher);
  };
  await edit(claude, ({ hooks }) => hooks.Stop[0].hooks.push({ command: 'mine' }, hooks.Stop[0].hooks[0]));
  expect(jsonOf(claude).hooks.Stop[0].hooks).toHaveLength(2);
  await edit(cursor, ({ hooks }) => hooks.stop.push({ command: 'mine' }));
  await edit(cursorMcp, ({ mcpServers }) => Object.assign(mcpServers['vibe-replay'], { env: { A: '1' } }));
  expect(jsonOf(cursorMcp).mcpServers['vibe-replay']).toMatchObject({ command: launcher.node, env: { A: '1' } });
  for (const each of [claude, cursor]) await each.uninstall();
  expect(jsonOf(claude)).toEqual({ hooks: { Stop: [{ hooks: [{ command: 'mine' }] }] } });
  expect(jsonOf(cursor)).toEqual({ version: 1, hooks: { stop: [{ command: 'mine' }] } });
});

test.each(['linux', 'win32'])(
  'on %s, an entry whose Node and script are gone is reported and repaired',
  async (platform) => {
    const { cursor, claude, claudeMcp } = setUp();
    // Here a Windows path is a relative one, so those files land in the working directory.
    const host = (path) => ({ ...hostAt(join(path, '../..')), platform, env: { VIBE_REPLAY_HOME: scratch() } });
    const folder = process.cwd();
    process.chdir(scratch());
    try {
      for (const each of [assistantHooks(host(cursor.path))[1], assistantHooks(host(claude.path))[0], claudeMcp]) {
        await each.install(moved);
        expect(each.status()).toMatchObject({ state: 'broken', ...moved });
        expect(each.status().problems).toEqual([moved.node, moved.script].map((path) => expect.stringContaining(path)));
        expect(await each.install(launcher)).toEqual({ outcome: 'repaired' });
        expect(each.status()).toEqual({ state: 'installed', ...launcher, problems: [] });
      }
    } finally {
      process.chdir(folder);
    }
  },
);

test.each([
  ['{\n"a": 1,\n}', /not valid JSON \(.* on line 3\)/],
  ['{} // mine', /not valid JSON/],
  ['[]', /does not hold a JSON object/],
  ['{"hooks":[]}', /"hooks" is not an object/],
  ['{"hooks":{"SessionEnd":null}}', /"hooks.SessionEnd" is not a list/],
  [Buffer.from('{"a":"é"}', 'latin1'), /not UTF-8/],
])('%s is refused and left alone', async (content, cause) => {
  const { claude } = setUp({ [SETTINGS]: content });
  await expect(claude.install(launcher)).rejects.toThrow(cause);
  expect(readFileSync(claude.path)).toEqual(Buffer.from(content));
});

test('a byte-order mark is read, and not written', async () => {
  const { cursor } = setUp({ [CURSOR]: '\ufeff{"mine":1}' });
  await cursor.install(launcher);
  expect(jsonOf(cursor).mine).toBe(1);
});

test('a link stays a link, even one that leads nowhere yet, and a mode stays', async () => {
  const { home, claudeMcp } = setUp({ 'dotfiles/claude.json': '{}' });
  const target = join(home, 'dotfiles/claude.json');
  chmodSync(target, 0o666);
  symlinkSync('dotfiles/claude.json', claudeMcp.path);
  await claudeMcp.install(launcher);
  expect(statSync(target).mode & 0o777).toBe(0o666);
  rmSync(target);
  await claudeMcp.install(launcher);
  expect(readFileSync(target, 'utf8')).toContain('vibe-replay');
  await claudeMcp.uninstall();
  expect(lstatSync(claudeMcp.path).isSymbolicLink()).toBe(true);
});

test('a file that its program rewrites meanwhile is not replaced', () => {
  const path = join(scratch({ file: 'old' }), 'file');
  const file = new UserFile(path);
  writeFileSync(path, 'theirs');
  expect(() => file.replace('ours')).toThrow(/changed by another program/);
  expect(textOf({ path })).toBe('theirs');
});

test('another server of our name is neither replaced nor removed', async () => {
  const text = '{"mcpServers":{"vibe-replay":{"command":"other"}}}';
  const { claudeMcp } = setUp({ '.claude.json': text });
  await expect(claudeMcp.install(launcher)).rejects.toThrow(/runs something else/);
  await claudeMcp.uninstall();
  expect(textOf(claudeMcp)).toBe(text);
});

test('CLAUDE_CONFIG_DIR moves both of its files', () => {
  const { claude, claudeMcp } = setUp({}, { env: { CLAUDE_CONFIG_DIR: '/work-profile' } });
  expect([claude.path, claudeMcp.path]).toEqual(['/work-profile/settings.json', '/work-profile/.claude.json']);
});

test("a copy in npx's cache is told to install first", () => {
  const script = 'C:\\npm-cache\\_npx\\1f\\node_modules\\vibe-replay\\dist\\vibe-replay.cjs';
  expect(() => refuseTemporary({ ...launcher, script })).toThrow(/npm install -g/);
});

test('the MCP entry goes in .config.json where there is one, and is removed from both files', async () => {
  const { home, host, claudeMcp } = setUp({ '.claude.json': '{}', '.claude/other': '' });
  await claudeMcp.install(launcher);
  const path = join(home, '.claude/.config.json');
  writeFileSync(path, '{}');
  const [preferred] = mcpEntries(host);
  expect(preferred.status().state).toBe('absent');
  await preferred.install(launcher);
  expect(jsonOf({ path }).mcpServers['vibe-replay'].command).toBe(launcher.node);
  await preferred.uninstall();
  expect([textOf({ path }), textOf(claudeMcp)]).toEqual(['{}', '{}']);
});

test('on Windows, a hook with args becomes one command string, and either kind is removed', async () => {
  const folder = process.cwd();
  // Here a Windows path is a relative one, so the file lands in the working directory.
  process.chdir(scratch());
  try {
    const [claude] = assistantHooks(hostAt('C:\\Sam', { platform: 'win32', env: { VIBE_REPLAY_HOME: scratch() } }));
    const handler = { type: 'command', command: launcher.node, args: [launcher.script, 'hooks', 'run'] };
    const withArgs = JSON.stringify({ hooks: { Stop: [{ hooks: [handler] }] } });
    const odd = { node: 'C:\\Program Files\\node.exe', script: "\\\\nas\\c$\\Sam's 5%\\vibe-replay.cjs" };
    new UserFile(claude.path).replace(withArgs);
    expect(await claude.install(odd)).toEqual({ outcome: 'repaired' });
    const command = expect.stringMatching(/^powershell\.exe [^"]+ "[^"$%]+"$/);
    expect(jsonOf(claude).hooks.Stop).toEqual([{ hooks: [{ type: 'command', command }] }]);
    expect(claude.status()).toMatchObject(odd);
    for (const text of [textOf(claude), withArgs]) {
      writeFileSync(claude.path, text);
      await claude.uninstall();
      expect(textOf(claude)).not.toContain('vibe-replay');
    }
  } finally {
    process.chdir(folder);
  }
});
