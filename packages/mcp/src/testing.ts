import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { InMemoryTransport } from '@modelcontextprotocol/server';
import { hostAt, scratch, transcript, writeFiles } from '@vibe-replay/discovery/testing';
import { History } from './history.ts';
import { createServer } from './server.ts';

export const NOW = new Date(2026, 0, 20, 12).getTime();

export const idOf = (number) => `${String(number).repeat(8)}-2222-4333-8444-555555555555`;

/** The file of a Claude Code session, numbered from 1 to 9, that took place on that day of January. */
export const sessionFile = (number, records, cwd = '/srv/app') => ({
  [`.claude/projects/app/${idOf(number)}.jsonl`]: transcript(
    records,
    { sessionId: idOf(number), cwd, timestamp: new Date(2026, 0, number, 10).toISOString() },
    `s${number}-`,
  ),
});

/** The sessions of a page, by their numbers. */
export const numbersOf = (items) => items.map(({ conversationId }) => Number(conversationId[0]));

/** Calls through a connected client. `call` gives the reply's JSON, `refusal` the error, and `pages` every page's text. */
export function callsOf(client) {
  async function textOf(name, input, expectsError, _meta?) {
    const { content, isError = false } = await client.callTool({ name, arguments: input, _meta });
    if (isError !== expectsError || content.length !== 1) throw new Error(content[0].text);
    return content[0].text;
  }
  async function pages(name, input, cursor?) {
    const text = await textOf(name, { ...input, cursor }, false);
    const { nextCursor } = JSON.parse(text);
    return [text, ...(nextCursor ? await pages(name, input, nextCursor) : [])];
  }
  return {
    client,
    pages,
    call: async (name, input = {}, meta?) => JSON.parse(await textOf(name, input, false, meta)),
    refusal: (name, input = {}) => textOf(name, input, true),
  };
}

/** A server in this process, over a scratch home. */
export async function serverAt(home, host = {}, options = {}) {
  const history = new History({
    host: hostAt(home, { env: { PATH: process.env.PATH, HOME: home }, now: () => NOW, ...host }),
    version: '1',
    ...options,
  });
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '1' });
  await Promise.all([createServer(history).connect(far), client.connect(near)]);
  return callsOf(client);
}

/** A real repository. `commit` writes files, commits them on the evening of that day of January, and gives the hash. */
export function repository() {
  const root = realpathSync(scratch());
  const git = (args, env = {}) =>
    execFileSync('git', ['-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', ...args], {
      cwd: root,
      env: { PATH: process.env.PATH, HOME: root, ...env },
      encoding: 'utf8',
    }).trim();
  git(['init', '-q', '-b', 'main']);
  function commit(day, subject, files) {
    const date = new Date(2026, 0, day, 18).toISOString();
    writeFiles(root, files);
    git(['add', '-A']);
    git(['commit', '-qm', subject], { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
    return git(['rev-parse', 'HEAD']);
  }
  return { root, commit };
}
