import { once } from 'node:events';
import { get } from 'node:http';
import { expect } from '@playwright/test';
import { assistant, scratch, user } from '../packages/discovery/src/testing.ts';
import { recordedHome, vibeReplay } from './command.ts';
import { runningSession, test } from './served.ts';

/** Not `fetch`, which would not send a Host of our choice. */
async function answerTo(url, headers = {}) {
  const [response] = await once(get(url, { headers }), 'response');
  return { status: response.statusCode, headers: response.headers, text: (await response.toArray()).join('') };
}

test('every route needs the token of this run, its own Host and its own Origin', async ({ serve }) => {
  const home = recordedHome();
  const [{ address, at }, other] = [await serve(home), await serve(home, ['-d', '--port', '0', '--no-open'])];
  const { origin, port, searchParams } = new URL(address);
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=\w{48}$/);
  for (const route of ['', 'sessions', 'search', 'usage', 'choices', 'session', 'part', 'export', 'viewer', 'events']) {
    const path = route ? `/api/${route}` : '/';
    for (const query of ['', '?token=', new URL(other.address).search])
      expect((await answerTo(origin + path + query)).status, path + query).toBe(401);
    for (const headers of [
      { Host: `example.test:${port}` },
      { Origin: new URL(other.address).origin },
      { Origin: 'null' },
    ])
      expect((await answerTo(at(path), headers)).status, path).toBe(403);
  }
  const allowed = await answerTo(`${origin}/api/sessions`, {
    Authorization: `Bearer ${searchParams.get('token')}`,
    Host: `localhost:${port}`,
    Origin: `http://localhost:${port}`,
  });
  expect(JSON.parse(allowed.text).total).toBe(JSON.parse(vibeReplay(['list', '--json'], { home }).stdout).length);
  for (const { headers } of [allowed, await answerTo(address), await answerTo(origin)]) {
    expect(headers).toMatchObject({ 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' });
    expect(headers['content-security-policy']).toMatch(/^default-src 'none';(?!.*unsafe).*frame-ancestors 'none'/);
    expect(headers['set-cookie']).toBeUndefined();
  }
});

test('bad requests get JSON with their status, and a path names nothing', async ({ serve }) => {
  const home = scratch();
  const { key, path } = runningSession(home, [user('Hello'), assistant('Hi')]);
  const { at } = await serve(home);
  for (const [url, status, field] of [
    [at('/api/sessions', { since: 'whenever' }), 400, 'since'],
    [at('/api/sessions', { page: '0' }), 400, 'page'],
    [at('/api/search', { q: 'hello', topic: 'cooking' }), 400, 'topic'],
    [at('/api/usage', { source: 'nobody' }), 400, 'source'],
    [at('/api/export', { session: key, format: 'constructor' }), 400, 'format'],
    [at('/api/session', { session: path }), 404],
    [at('/api/export', { session: path }), 404],
    [at('/api/part', { session: key, name: 'grammar/../../viewer.html' }), 404],
    [at('/viewer.html'), 404],
  ]) {
    const response = await fetch(url);
    expect([response.status, await response.json()], url).toEqual([status, { error: expect.any(String), field }]);
  }
  expect((await fetch(at('/api/sessions'), { method: 'POST' })).status).toBe(405);
});

test('a taken default port moves on, and a taken --port is an error', async ({ serve }) => {
  const [first, second] = [await serve(scratch(), ['-d']), await serve(scratch(), ['serve'])];
  const [taken, next] = [first, second].map(({ address }) => new URL(address).port);
  expect(next).not.toBe(taken);
  await expect.poll(second.said).toContain(`Port 7345 is taken, so this uses ${next}.`);
  expect(vibeReplay(['serve', '--port', taken])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: `error: Cannot listen on port ${taken}: another program is using it. Choose another with --port.\n`,
  });
  for (const args of [
    ['serve', '--port', '70000'],
    ['-d', 'latest'],
    ['-d', '--demo'],
    ['--port', '1'],
  ])
    expect(vibeReplay(args).status, args.join(' ')).toBe(2);
});

test('Ctrl-C ends it with a stream open, and the page says so', async ({ page, serve }) => {
  const { child, address } = await serve(scratch());
  await page.goto(address);
  await expect(page.getByRole('heading', { name: 'No sessions yet' })).toBeVisible();
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  await expect(page.getByRole('alert')).toContainText('The dashboard has stopped');

  await serve(scratch(), ['serve', '--port', new URL(address).port]);
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('lacks the token of this run');
});
