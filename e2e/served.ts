import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { removeScratch, SESSION_ID, transcript, writeFiles } from '../packages/discovery/src/testing.ts';
import { COMMAND, cleanEnv } from './command.ts';

/** A made-up session in a home, to which records can be added as an assistant would. */
export function runningSession(home, records, id = SESSION_ID, shared = {}) {
  const name = `.claude/projects/-srv-app/${id}.jsonl`;
  const all = records.flat();
  const lines = () => transcript(all, { sessionId: id, ...shared }, `${id}-`);
  writeFiles(home, { [name]: lines() });
  const add = (...more) => {
    const known = all.length;
    all.push(...more.flat());
    for (const line of lines().slice(known)) appendFileSync(join(home, name), `${JSON.stringify(line)}\n`);
  };
  return { key: `claude-code:${id}`, path: join(home, name), add };
}

/** Every test also fails on a page error, a breach of the content policy, or a request to anywhere else. */
export const test = base.extend({
  timezoneId: ['UTC', { option: true }],
  serve: async ({ page }, use) => {
    const [children, faults] = [[], []];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security/i.test(message.text()) && faults.push(message.text()));
    page.on(
      'request',
      (request) => /^(http:\/\/127\.0\.0\.1:|file:|blob:|data:)/.test(request.url()) || faults.push(request.url()),
    );
    await use(async (home, args = ['serve', '--port', '0'], env = {}) => {
      const child = spawn(process.execPath, [COMMAND, ...args], {
        cwd: home,
        env: { ...cleanEnv(home), TZ: 'UTC', ...env },
      });
      children.push(child);
      let said = '';
      child.stderr.on('data', (text) => {
        said += text;
      });
      const address = String((await once(child.stdout, 'data'))[0]).trim();
      const at = (path, query = {}) => `${address.replace('/?', `${path}?`)}&${new URLSearchParams(query)}`;
      return { child, address, at, said: () => said };
    });
    await Promise.all(children.map((child) => child.kill() && once(child, 'exit')));
    removeScratch();
    expect(faults).toEqual([]);
  },
});
