import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { writeStore } from '../packages/discovery/src/assistants/cursor/testing.ts';
import { FIXTURES, removeScratch, scratch, writeDatabase, writeFiles } from '../packages/discovery/src/testing.ts';
import { random } from '../packages/privacy/src/testing.ts';
import { resume, textOf } from './client.ts';
import { COMMAND, cleanEnv, filesIn, vibeReplay } from './command.ts';
import { killedBeforePlacing } from './interrupt.ts';

afterAll(removeScratch);

const TOKEN = `ghp_${random(36)}`;
const turn = (prompt, reply) => [
  { role: 'user', message: { content: [{ type: 'text', text: `<user_query>\n${prompt}\n</user_query>` }] } },
  {
    role: 'assistant',
    message: {
      content: [
        { type: 'text', text: reply },
        { type: 'tool_use', name: 'Shell', input: { command: 'npm test' } },
      ],
    },
  },
];
const plan = (text) =>
  `---\nname: Tax\ntodos:\n  - id: a\n    content: "Round: half up"\n    status: completed\n  - id: b\n    content: Test it\n    status: pending\n---\n\n# Tax\n\n${text}\n`;

/** A home with a nested transcript, a flat one, a chat in the editor's database, and two plans of one name. */
async function cursorHome(more = 0) {
  const home = realpathSync(scratch());
  const cwd = join(home, 'my_app');
  const folder = `.cursor/projects/${cwd.replace(/[^A-Za-z0-9]+/g, '-').slice(1)}/agent-transcripts`;
  writeFiles(home, {
    'my_app/README.md': '',
    [`${folder}/nested/nested.jsonl`]: turn('Add tax', `Added, with ${TOKEN}`),
    [`${folder}/flat.jsonl`]: turn('Fix the cart', 'Fixed'),
    ...Object.fromEntries(
      Array.from({ length: more }, (_, n) => [`${folder}/m${n}/m${n}.jsonl`, turn(`Chat ${n}`, 'Long '.repeat(5000))]),
    ),
    '.cursor/plans/tax_0123abcd.plan.md': plan('First'),
    '.cursor/plans/tax_89abcdef.plan.md': plan('Second'),
  });
  const headers = [{ bubbleId: 'a' }, { bubbleId: 'b' }];
  await writeDatabase(
    join(home, '.config/Cursor/User/globalStorage/state.vscdb'),
    'CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB)',
    {
      cursorDiskKV: [
        [
          'composerData:editor',
          {
            name: 'Editor chat',
            createdAt: 1767225600000,
            workspaceIdentifier: { uri: 'file:///srv/other' },
            fullConversationHeadersOnly: headers,
          },
        ],
        ['bubbleId:editor:a', { type: 1, text: 'Explain' }],
        ['bubbleId:editor:b', { type: 2, text: 'Explained' }],
      ],
    },
  );
  const nested = join(home, folder, 'nested/nested.jsonl');
  const id = createHash('sha256')
    .update(nested)
    .digest('hex')
    .replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
  const dest = join(home, '.claude/projects', cwd.replace(/[^A-Za-z0-9]/g, '-'), `${id}.jsonl`);
  const migrate = (...args) => vibeReplay(['migrate', ...args], { home });
  return {
    home,
    cwd,
    nested,
    id,
    dest,
    migrate,
    scriptManifest: join(home, '.claude/.cursor-migration-manifest.json'),
  };
}

const totals = ({ stdout }) => stdout.trim().split('\n').at(-1);
const read = (path) => readFileSync(path, 'utf8');

test('every layer is migrated unmasked, under the script’s id, and resumes; Cursor’s files are only read', async () => {
  const { home, cwd, id, dest, nested, migrate, scriptManifest } = await cursorHome();
  const before = [filesIn(join(home, '.cursor')), filesIn(join(home, '.config'))];
  const run = migrate('--yes');
  expect([run.status, totals(run)]).toEqual([0, '5 ok, 0 skipped, 0 failed']);
  expect(run.stderr).toContain('30 days');
  expect(run.stdout).toContain(`cd ${cwd} && claude --resume ${id}\n`);
  expect(run.stdout).toMatch(/Editor chat .*folder is not here/);
  expect([filesIn(join(home, '.cursor')), filesIn(join(home, '.config'))]).toEqual(before);

  const records = read(dest).trimEnd().split('\n').map(JSON.parse);
  expect([records[0].operation, records[1].entrypoint, records.at(-1).operation]).toEqual([
    'enqueue',
    'cursor-migrated',
    'dequeue',
  ]);
  expect(JSON.parse(read(scriptManifest)).chats).toEqual({
    [nested]: { dest, session_id: id, cwd, mtime: expect.closeTo(statSync(nested).mtimeMs / 1000, 3) },
  });
  const listed = JSON.parse(vibeReplay(['list', '--json'], { home }).stdout);
  expect(
    listed
      .filter(({ migrated }) => migrated)
      .map(({ copyOf }) => copyOf)
      .sort(),
  ).toEqual(['editor', 'flat', 'nested']);
  expect(textOf(await resume(id, { home, cwd }))).toMatch(new RegExp(`Add tax[^]*Added, with ${TOKEN}[^]*npm test`));
});

test('a chat from the command line’s store resumes, and is skipped next time', async () => {
  const home = realpathSync(scratch());
  await writeStore(home, 'cli', home, (put) => ({
    1: turn('Add tax', 'Added').map(({ role, message }) => put({ role, content: message.content.slice(0, 1) })),
    9: `file://${home}`,
  }));
  const id = /--resume (.*)/.exec(vibeReplay(['migrate', '-y'], { home }).stdout)[1];
  expect(vibeReplay(['migrate', '-y'], { home }).stdout).toMatch(/skip .*unchanged/);
  expect(textOf(await resume(id, { home, cwd: home }))).toMatch(/Add tax[\s\S]*Added/);
});

test('a dry run, a refusal and no answer all change nothing', async () => {
  const { home, migrate } = await cursorHome();
  expect(migrate('--dry-run')).toMatchObject({ status: 0, stdout: expect.stringContaining('3 chats and 2 plans') });
  expect(vibeReplay(['migrate'], { home, input: 'n\n' }).status).toBe(0);
  expect(migrate()).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') });
  expect(existsSync(join(home, '.claude'))).toBe(false);
  expect(totals(vibeReplay(['migrate'], { home, input: 'y\n' }))).toMatch(/^5 ok/);
});

test('the flags narrow what is migrated', async () => {
  const { migrate } = await cursorHome();
  expect(totals(migrate('-y', '--chats-only', '--project', 'my_app'))).toBe('2 ok, 0 skipped, 0 failed');
  expect(totals(migrate('-y', '--plans-only'))).toBe('2 ok, 0 skipped, 0 failed');
  expect(migrate('--plans-only', '--chats-only').status).toBe(2);
});

test('a re-run skips what is unchanged or only touched, and updates what grew', async () => {
  const { nested, dest, migrate } = await cursorHome();
  migrate('-y');
  utimesSync(nested, 1_800_000_000, 1_800_000_000);
  expect(migrate('-y')).toMatchObject({ status: 0, stdout: expect.stringContaining('0 ok, 5 skipped') });
  appendFileSync(
    nested,
    turn('And shipping', 'Shipped')
      .map((row) => `${JSON.stringify(row)}\n`)
      .join(''),
  );
  expect(totals(migrate('-y'))).toBe('1 ok, 4 skipped, 0 failed');
  expect(read(dest)).toContain('Shipped');
});

test('a chat that was continued in Claude Code is neither overwritten nor removed', async () => {
  const { home, cwd, id, nested, dest, migrate } = await cursorHome();
  migrate('-y');
  await resume(id, { home, cwd });
  const continued = read(dest);
  appendFileSync(nested, `${JSON.stringify(turn('More', '')[0])}\n`);
  expect(migrate('-y').stdout).toMatch(/skip .*Add tax .*continued/);
  expect(totals(migrate('--undo', '-y'))).toBe('4 ok, 1 skipped, 0 failed');
  rmSync(join(home, '.local'), { recursive: true });
  migrate('-y');
  expect(read(dest)).toBe(continued);
});

test('a copy outlives the database that it came from, but follows a chat that was rewound', async () => {
  const { home, nested, dest, migrate } = await cursorHome();
  writeFiles(dirname(dirname(nested)), { 'editor.jsonl': turn('Explain', '').slice(0, 1) });
  migrate('-y');
  rmSync(join(home, '.config'), { recursive: true });
  writeFiles(dirname(nested), { 'nested.jsonl': turn('Add tax', 'No') });
  expect(migrate('-y').stdout).toMatch(/skip .*Explain .*fuller copy/);
  expect(Object.values(filesIn(join(home, '.claude/projects/-srv-other'))).join()).toContain('Explained');
  expect(read(dest)).not.toContain(TOKEN);
});

test('a project’s folder that a link also leads to keeps its chats', async () => {
  const { home, nested, dest, migrate } = await cursorHome();
  migrate('-y');
  symlinkSync(dirname(dest), join(home, '.claude/projects/-alias'));
  expect(totals(migrate('-y'))).toBe('0 ok, 5 skipped, 0 failed');
  writeFiles(dirname(nested), { 'nested.jsonl': turn('Add tax', 'Changed') });
  migrate('-y');
  expect(read(dest)).toContain('Changed');
  expect(totals(migrate('--undo', '-y'))).toBe('5 ok, 0 skipped, 0 failed');
  expect(filesIn(join(home, '.claude/projects/-alias'))).toEqual({});
});

test('undo finds a chat whose move to another folder failed', async () => {
  const { home, cwd, dest, migrate } = await cursorHome();
  migrate('-y');
  renameSync(cwd, join(home, 'my.app2'));
  writeFiles(join(home, '.claude/projects'), { [home.replace(/[^A-Za-z0-9]/g, '-')]: 'in the way' });
  expect(totals(migrate('-y'))).toBe('0 ok, 3 skipped, 2 failed');
  migrate('--undo', '-y');
  expect(existsSync(dest)).toBe(false);
});

test('a plan whose checklist was deleted counts as edited', async () => {
  const { home, migrate } = await cursorHome();
  migrate('-y');
  writeFiles(home, { '.claude/plans/tax.md': '# Tax\n\nFirst\n' });
  expect(totals(migrate('-y'))).toBe('0 ok, 5 skipped, 0 failed');
});

test('nothing is written among Cursor’s plans where Claude Code’s folder is a link to them', async () => {
  const { home, migrate } = await cursorHome();
  mkdirSync(join(home, '.claude'));
  symlinkSync(join(home, '.cursor/plans'), join(home, '.claude/plans'));
  expect(totals(migrate('-y', '--plans-only'))).toBe('0 ok, 2 skipped, 0 failed');
});

test('a script’s manifest that cannot be read is named', async () => {
  const { migrate, scriptManifest } = await cursorHome();
  mkdirSync(scriptManifest, { recursive: true });
  expect(migrate('-y')).toMatchObject({ status: 1, stderr: expect.stringContaining(`Cannot read ${scriptManifest}`) });
});

describe('a copy that the script made', () => {
  async function scripted(...more) {
    const made = await cursorHome();
    const name = `.claude/projects/-wrong-folder/${made.id}.jsonl`;
    const line = {
      type: 'user',
      version: 'migrated-from-cursor',
      entrypoint: 'cursor-migrated',
      message: { role: 'user', content: 'Add tax' },
    };
    writeFiles(made.home, { [name]: [{ type: 'queue-operation' }, line, ...more] });
    const entry = { dest: join(made.home, name), mtime: 1, session_id: made.id, cwd: '/wrong/folder' };
    writeFileSync(
      made.scriptManifest,
      JSON.stringify({ chats: { [made.nested]: entry, '/elsewhere': entry }, plans: {} }),
    );
    return { ...made, old: entry.dest };
  }

  test('is repaired where the client looks, not duplicated', async () => {
    const { old, dest, nested, migrate, scriptManifest } = await scripted();
    expect(migrate('-y').stdout).toContain('repaired');
    expect([existsSync(old), existsSync(dest)]).toEqual([false, true]);
    expect(JSON.parse(read(scriptManifest)).chats).toMatchObject({ [nested]: { dest }, '/elsewhere': { mtime: 1 } });
  });

  test('is left alone once it was continued', async () => {
    const { old, dest, migrate } = await scripted({
      type: 'user',
      version: '2.1.0',
      message: { role: 'user', content: 'Mine' },
    });
    const before = read(old);
    migrate('-y');
    migrate('--undo', '-y');
    expect([read(old), existsSync(dest)]).toEqual([before, false]);
  });
});

test('plans keep their to-dos, and replace neither another plan nor an edited copy', async () => {
  const { home, migrate } = await cursorHome();
  const plans = join(home, '.claude/plans');
  writeFiles(plans, { 'tax.md': 'Mine' });
  migrate('-y');
  const converted = (text) => `# Tax\n\n${text}\n\n## To-dos\n\n- [x] Round: half up\n- [ ] Test it\n`;
  expect(filesIn(plans)).toEqual({ 'tax.md': 'Mine', 'tax-2.md': converted('First'), 'tax-3.md': converted('Second') });
  writeFiles(home, {
    '.claude/plans/tax-2.md': 'Edited',
    '.cursor/plans/tax_0123abcd.plan.md': plan('New'),
    '.cursor/plans/tax_89abcdef.plan.md': plan('Newer'),
  });
  migrate('-y');
  expect(filesIn(plans)).toEqual({ 'tax.md': 'Mine', 'tax-2.md': 'Edited', 'tax-3.md': converted('Newer') });
  migrate('--undo', '-y');
  expect(filesIn(plans)).toEqual({ 'tax.md': 'Mine', 'tax-2.md': 'Edited' });
});

test('undo keeps a copy whose original is gone, and says so', async () => {
  const { home, migrate } = await cursorHome();
  migrate('-y');
  const before = filesIn(join(home, '.claude'));
  for (const folder of ['.cursor', '.config']) rmSync(join(home, folder), { recursive: true });
  expect(migrate('--undo', '--dry-run').stdout).toContain('To remove: 0 chats and 0 plans');
  expect(migrate('--undo', '-y').stdout.match(/original is gone/g)).toHaveLength(5);
  expect(filesIn(join(home, '.claude'))).toEqual(before);
});

test('undo keeps a copy whose original has lost something, however long it is, and not one that only grew', async () => {
  const { home, nested, dest, migrate } = await cursorHome();
  migrate('-y');
  writeFiles(dirname(dirname(nested)), {
    'nested/nested.jsonl': turn('Add tax', 'Rewound. '.repeat(100)),
    'flat.jsonl': [...turn('Fix the cart', 'Fixed'), ...turn('And the total', 'Done')],
  });
  writeFiles(home, {
    '.cursor/plans/tax_0123abcd.plan.md': plan('Rewritten'),
    '.cursor/plans/tax_89abcdef.plan.md': plan('Second\n\nMore').replace('pending', 'completed'),
  });
  const run = migrate('--undo', '-y');
  expect([totals(run), run.stdout.match(/lacks some of it/g).length]).toEqual(['3 ok, 2 skipped, 0 failed', 2]);
  expect(read(dest)).toContain(TOKEN);
  expect(Object.keys(filesIn(join(home, '.claude/plans')))).toEqual(['tax.md']);
});

test('undo previews, then takes back everything', async () => {
  const { home, dest, migrate, scriptManifest } = await cursorHome();
  migrate('-y');
  expect(migrate('--undo', '--dry-run').stdout).toContain('To remove: 3 chats and 2 plans');
  expect(existsSync(dest)).toBe(true);
  migrate('--undo', '--yes');
  expect(filesIn(join(home, '.claude/projects'))).toEqual({});
  expect(JSON.parse(read(scriptManifest))).toEqual({ chats: {}, plans: {} });
});

test('one failure sets the exit status but does not end the batch, and is tried again next time', async () => {
  const { home, migrate } = await cursorHome();
  writeFiles(home, { '.claude/projects/-srv-other': 'in the way' });
  const run = migrate('-y');
  expect([run.status, totals(run)]).toEqual([1, '4 ok, 0 skipped, 1 failed']);
  rmSync(join(home, '.claude/projects/-srv-other'));
  expect(totals(migrate('-y'))).toBe('1 ok, 4 skipped, 0 failed');
});

test('a manifest that is damaged or newer is never replaced', async () => {
  const { home, migrate, scriptManifest } = await cursorHome();
  writeFiles(home, { '.claude/.cursor-migration-manifest.json': '{"chats":' });
  expect(migrate('-y')).toMatchObject({ status: 0, stderr: expect.stringContaining('not valid JSON') });
  expect(read(scriptManifest)).toBe('{"chats":');
  for (const [text, message] of [
    ['{"version":2}', 'newer'],
    ['{', 'Cannot read'],
  ]) {
    writeFiles(home, { '.local/share/vibe-replay/migration.json': text });
    expect(migrate('-y')).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  }
});

test('a manifest of version 1 still says what can be undone', () => {
  const home = scratch({
    '.claude/plans/tax.md': '# Tax\n',
    '.claude/projects/-srv-app/11111111-2222-4333-8444-555555555555.jsonl': '{}\n',
  });
  const frozen = read(join(FIXTURES, 'formats/migration-1.json')).replaceAll('/home/dev', home);
  writeFiles(home, { '.local/share/vibe-replay/migration.json': frozen });
  writeFiles(home, {
    '.cursor/plans/tax_0123abcd.plan.md': '# Tax\n',
    '.cursor/projects/p/agent-transcripts/chat.jsonl': turn('Add tax', 'Added'),
  });
  expect(totals(vibeReplay(['migrate', '--undo', '-y'], { home }))).toBe('2 ok, 0 skipped, 0 failed');
});

describe('ends as an undisturbed run would', () => {
  const start = (home) =>
    spawn(process.execPath, [COMMAND, 'migrate', '-y'], { env: cleanEnv(home), stdio: ['ignore', 'pipe', 'ignore'] });

  async function expectAllInPlace({ home, migrate }) {
    expect(totals(migrate('-y'))).toBe('0 ok, 35 skipped, 0 failed');
    expect(totals(migrate('--undo', '-y'))).toBe('35 ok, 0 skipped, 0 failed');
    expect(filesIn(join(home, '.claude/projects'))).toEqual({});
  }

  test('after two runs at once', async () => {
    const made = await cursorHome(30);
    expect(
      await Promise.all([start(made.home), start(made.home)].map((run) => once(run.stdout.resume() && run, 'exit'))),
    ).toEqual([
      [0, null],
      [0, null],
    ]);
    await expectAllInPlace(made);
  });

  test('after being killed again and again', async () => {
    const made = await cursorHome(30);
    for (const allowed of [1, 4, 3, 8]) {
      const env = { ...cleanEnv(made.home), ...killedBeforePlacing('.jsonl', allowed) };
      const run = spawn(process.execPath, [COMMAND, 'migrate', '-y'], { env, stdio: 'ignore' });
      expect(await once(run, 'exit')).toEqual([null, 'SIGKILL']);
      for (const [name, text] of Object.entries(filesIn(join(made.home, '.claude/projects'))))
        if (name.endsWith('.jsonl')) expect(text).toMatch(/"dequeue".*\n$/);
    }
    made.migrate('-y');
    await expectAllInPlace(made);
  });
});
