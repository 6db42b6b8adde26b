import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { assistant, PIXEL, removeScratch, scratch, tool, transcript, user } from '../packages/discovery/src/testing.ts';
import { FORMATS } from '../packages/export/src/index.ts';
import { abandoned, agent, call, note, prompt, reply, sessionOf } from '../packages/model/src/testing.ts';
import { madeUpSecrets, random, tracesOf } from '../packages/privacy/src/testing.ts';
import { decodedReplay, vibeReplay } from './command.ts';

afterAll(removeScratch);

const fileOf = (name, content) => join(scratch({ [name]: content }), name);

describe('every kind of secret in every field', { timeout: 60_000 }, () => {
  // Each field has secrets of its own, so that none is masked merely because another field gave it away.
  const secrets = [];
  const text = () => {
    const more = madeUpSecrets(secrets.length);
    secrets.push(...more);
    return more.map((secret) => secret.text).join('\n');
  };
  const hunk = () => ({ oldStart: 1, newStart: 1, diff: text().replace(/^/gm, '+') });
  const events = [
    prompt(text()),
    reply(text()),
    reply(text(), { type: 'thinking' }),
    reply(text(), { type: 'command', kind: 'shell', images: [], output: text() }),
    reply('', { type: 'compaction', text: undefined, summary: text(), tokensBefore: null, tokensAfter: null }),
    { ...note('info', text()), detail: text() },
    abandoned([reply(text())]),
    agent([reply(text())], { task: text(), brief: text() }),
    call('shell', { command: text(), description: text(), exitCode: 1, output: text(), outputNote: text() }),
    call('read', { path: text(), startLine: 1 }),
    call('edit', { edits: [{ path: text(), action: 'modify', hunks: [hunk()] }] }),
    call('search', { pattern: text(), hits: 1 }),
    call('web', { target: text(), links: [{ title: text(), url: text() }] }),
    call('todo', { todos: [{ text: text(), status: 'done' }], changed: null }),
    call('plan', { plan: text() }),
    call('question', {
      questions: [{ text: text(), options: [{ label: text(), description: text() }], answer: text() }],
    }),
    call('mcp', { name: text(), input: { [text()]: { nested: [text()] } } }),
  ];
  const session = sessionOf(events, {
    ...Object.fromEntries(['title', 'project', 'remote', 'branch'].map((field) => [field, text()])),
    ...Object.fromEntries(['notes', 'warnings', 'leftOut'].map((field) => [field, [text()]])),
    comments: [
      {
        id: 'c',
        event: events[0].id,
        step: '1',
        replyTo: null,
        author: text(),
        time: '2026-01-01T00:00:00.000Z',
        text: text(),
      },
    ],
    changes: [
      {
        ...{ path: text(), status: 'modified', basis: 'net', added: 1, removed: 0, steps: ['11'], removedAt: null },
        ...{ changedOutside: false, unconfirmed: false, masked: false, trimmed: false },
        hunks: [{ ...hunk(), steps: ['11'] }],
        versions: [{ step: null, state: 'known', splice: { line: 0, removed: 0, text: text() } }],
      },
    ],
  });
  const input = fileOf('planted.json', [...FORMATS.json.write([session])].join(''));

  function leaks(output) {
    const pieces = new Set();
    for (const [run] of output.matchAll(/[\w+/-]{12,}/g))
      for (let at = 0; at + 12 <= run.length; at++) pieces.add(run.slice(at, at + 12));
    return secrets.filter((secret) => tracesOf(secret).some((trace) => pieces.has(trace))).map(({ text }) => text);
  }

  function written(format, ...args) {
    const path = join(scratch(), FORMATS[format]?.fileName ?? 'session.jsonl');
    const { status, stderr } = vibeReplay(['export', input, '--with-files', '-f', format, '-o', path, ...args]);
    expect(status, stderr).toBe(0);
    return format === 'html' ? decodedReplay(path) : readFileSync(path, 'utf8');
  }

  test.each(['html', 'json'])('is found in %s that was not masked', (format) => {
    expect(leaks(written(format, '--no-redact')).length).toBe(secrets.length);
  });

  test.each([...Object.keys(FORMATS), 'claude-jsonl'])('is absent from %s', (format) => {
    expect(leaks(written(format))).toEqual([]);
  });

  test('is absent from a site, its index included', () => {
    const site = join(vibeReplay(['export', input, '--with-files', '-f', 'site']).cwd, 'site');
    const pages = readdirSync(site).map((name) => decodedReplay(join(site, name)));
    expect(pages.map(leaks)).toEqual([[], []]);
  });

  test('leaves nothing for a second scan to find', () => {
    const { stdout } = vibeReplay(['scan', fileOf('masked.json', written('json')), '--with-files', '--json']);
    expect(JSON.parse(stdout)).toMatchObject([{ redactions: [], lookAlikes: [] }]);
  });

  test('is absent from the scan', () => {
    const { stdout } = vibeReplay(['scan', input, '--with-files', '--json']);
    expect(JSON.parse(stdout)[0].redactions.length).toBeGreaterThanOrEqual(secrets.length);
    expect(leaks(stdout)).toEqual([]);
  });
});

describe('scan', { timeout: 30_000 }, () => {
  const [token, unknown] = [`ghp_${random(36)}`, random(32, 'unknown')];
  const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PIXEL } };
  const input = fileOf(
    'session.jsonl',
    transcript([
      user(`Deploy \x1b]0;title\x07\x1b[2Jwith ${token}`),
      assistant('Falcon is live. Tell ann@example.com.'),
      user([{ type: 'text', text: `And ${unknown}?` }, image]),
      ...tool('Bash', { command: `echo ${token}` }, 'done'),
    ]),
  );
  const scan = (args, options?) => vibeReplay(['scan', input, ...args], options);
  const configured = (redact) => ({
    env: { VIBE_REPLAY_HOME: scratch({ 'config.json': JSON.stringify({ redact }) }) },
  });

  test('lists redactions, look-alikes and images, without control codes', () => {
    const { status, stdout } = scan([]);
    expect(status).toBe(0);
    expect(stdout).toContain('GitHub token  steps 1, 4  Deploy with [masked:secret]');
    expect(stdout).toContain(`step 3  And ${unknown.slice(0, 4)}…[32 characters]?`);
    expect(stdout).toMatch(/Tell \[masked:email\].*step 3 {2}image\/png/s);
    expect(stdout).not.toMatch(/[\x00-\x09\x0b-\x1f\ue000]/);
  });

  test('lists only what would be shared', () => {
    const [report] = JSON.parse(scan(['--json', '--steps', '4']).stdout);
    expect(report).toMatchObject({ redactions: [{ steps: ['4'] }], lookAlikes: [], images: [] });
  });

  test('fails for a secret or a look-alike, but not for an e-mail address', () => {
    expect(['1', '2', '3'].map((step) => scan(['--fail', '--steps', step]).status)).toEqual([1, 0, 1]);
  });

  test('passes a replay that was masked', () => {
    const { cwd } = vibeReplay([input, '--redact', unknown]);
    expect(vibeReplay(['scan', 'replay.html', '--fail'], { cwd })).toMatchObject({ status: 0, stderr: '' });
  });

  test('follows the rules in the config file', () => {
    const options = configured({ literals: ['falcon'], patterns: ['li[v]e'], exceptions: [token, unknown] });
    const [{ redactions, lookAlikes }] = JSON.parse(scan(['--json'], options).stdout);
    expect([...redactions, ...lookAlikes].map(({ rule }) => rule)).toEqual([
      'Your text',
      'Your pattern',
      'E-mail address',
    ]);
  });

  test('names the config file that holds a bad pattern', () => {
    const { status, stderr } = scan([], configured({ patterns: ['('] }));
    expect(status).toBe(1);
    expect(stderr).toMatch(/config\.json.*patterns.*Invalid regular expression/s);
  });
});
