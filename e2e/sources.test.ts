import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { SOURCES } from '../packages/discovery/src/index.ts';
import { FIXTURES, removeScratch, scratch, writeFiles } from '../packages/discovery/src/testing.ts';
import { World } from '../packages/history/src/links/testing.ts';
import { baseName, relativePath } from '../packages/model/src/index.ts';
import { decodedReplay, exported, vibeReplay } from './command.ts';

afterAll(removeScratch);

const DEMO = {
  'd3e0a7c1-5b42-4f6e-9a18-2c7b90e4f001': {
    prompts: 5,
    toolCalls: 29,
    changedFile: 'src/discounts.js',
    addedLine: 'WELCOME10',
    word: 'discount',
  },
};

/** A home with one assistant's fixtures, and what is true of each session there. */
function fixturesOf(name) {
  const home = scratch();
  if (name === 'claude-code') cpSync(join(FIXTURES, name), join(home, '.claude'), { recursive: true });
  else cpSync(join(FIXTURES, name, 'home'), home, { recursive: true });
  return {
    home,
    expected: name === 'claude-code' ? DEMO : JSON.parse(readFileSync(join(FIXTURES, name, 'expected.json'), 'utf8')),
  };
}

const spoken = ({ events }) =>
  events.filter(({ type, text }) => /prompt|reply/.test(type) && text).map(({ type, text }) => [type, text]);

describe.each(SOURCES.map(({ name }) => name))('%s', (name) => {
  const { home, expected } = fixturesOf(name);
  const json = (args, more?) => JSON.parse(vibeReplay([...args, '--json'], { home, ...more }).stdout);

  test.each(Object.entries(expected))(
    '%s goes through every command',
    (id, { prompts, toolCalls, word, changedFile, addedLine }) => {
      const { source, path } = json(['list']).find((listing) => listing.id === id);
      expect(source).toBe(name);
      const replay = join(vibeReplay([path, '--session', id], { home }).cwd, 'replay.html');
      const session = exported([replay]);
      expect(session).toMatchObject({ id, source, warnings: [], stats: { prompts, toolCalls } });
      expect(json(['search', word]).map(({ sessionId }) => sessionId)).toContain(id);

      const { cwd } = vibeReplay(['export', replay, '-o', 'copy.jsonl']);
      expect(spoken(exported([join(cwd, 'copy.jsonl')]))).toEqual(spoken(session));
      if (!changedFile) return;

      const { changes, project, updatedAt } = exported([id, '--no-redact'], { home });
      const change = changes.find((each) => each.path.endsWith(changedFile));
      const added = change.hunks
        .flatMap(({ diff }) => diff.split('\n').filter((line) => line[0] === '+'))
        .map((line) => `${line.slice(1)}\n`)
        .join('');
      expect(added).toContain(addedLine);
      expect(decodedReplay(replay)).toContain(JSON.stringify(addedLine).slice(1, -1));

      // A clone of the project on this machine, in which those lines are committed.
      const world = new World(baseName(project));
      world.now = Math.ceil(Date.parse(updatedAt) / 1000) * 1000;
      writeFiles(world.root, { [relativePath(change.path, project)]: added });
      world.commit('Later');
      const [link] = json(['why', 'HEAD'], { cwd: world.root });
      // Some fixtures are recordings of one script, so another session can have written the same lines later.
      expect(link).toMatchObject({ source, evidence: 'lines', prompt: { text: expect.any(String) } });
      expect(exported([link.sessionId], { home }).changes.map((each) => baseName(each.path))).toContain(
        baseName(changedFile),
      );
    },
  );
});
