import { readdirSync, readFileSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  assistant,
  removeScratch,
  scratch,
  tool,
  transcript,
  user,
  writeDatabase,
} from '@vibe-replay/discovery/testing';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { homeWith, pathOf, sessionFiles, uuid } from '../testing.ts';
import { search } from './search.ts';
import { withSegments } from './store/segment.ts';
import { SegmentList } from './store/segment-list.ts';
import { SegmentWriter } from './store/segment-writer.ts';

afterAll(removeScratch);

/** Each hit as the session's number and its step. */
async function places(home, query, options?) {
  const hits = await search(await home.open(), query, options);
  return hits.map(({ listing, step }) => (listing ? `${Number.parseInt(listing.id, 10)}:${step}` : 'history'));
}

describe('finds', () => {
  const home = homeWith([
    [
      user('The café shows a rounding error on GitHub'),
      assistant('I will call parseHTMLTag and getUserName.'),
      tool('Bash', { command: 'npm run lint --fix-all' }, '\x1b[31mECONN\x1b[0mREFUSED 127.0.0.1'),
      tool(
        'Write',
        { file_path: '/srv/app/src/cart.test.js', content: 'const max_retry_count = 3;' },
        'File created successfully',
      ),
      user('请修复购物车的cache问题, ＦＵＬＬ'),
      assistant('An error in the rounding of discounts. Ещё раз.'),
    ],
  ]);

  test.each([
    ['rounding error', ['1:1', '1:6']],
    ['"rounding error"', ['1:1']],
    ['CAFE', ['1:1']],
    ['github', ['1:1']],
    ['getUserName', ['1:2']],
    ['username', ['1:2']],
    ['get_user_name', ['1:2']],
    ['html', ['1:2']],
    ['--fix-all', ['1:3']],
    ['econnrefused', ['1:3']],
    ['cart.test.js', ['1:4']],
    ['retry', ['1:4']],
    ['maxRetryCount', ['1:4']],
    ['购物', ['1:5']],
    ['车', ['1:5']],
    ['cache', ['1:5']],
    ['full', ['1:5']],
    ['物购', []],
    ['discount', ['1:6']],
    ['ещё', ['1:6']],
    ['how to lint', ['1:3']],
    ['github retry', ['1:1']],
    ['github absent', ['1:1']],
    ['"absent" github', []],
    ['github absent unheard', []],
  ])('%s', async (query, expected) => {
    expect(await places(home, query)).toEqual(expected);
  });

  test('with the words marked in an excerpt', async () => {
    const [{ excerpt }] = await search(await home.open(), 'cafe rounding');
    expect(excerpt.marks.map(([start, end]) => excerpt.text.slice(start, end))).toEqual(['café', 'rounding']);
  });

  test('without any query failing', async () => {
    const library = await home.open();
    const piece = fc.oneof(
      fc.constantFrom(...'" ( ) * - ^ : OR AND NOT NEAR/2 said: error \0 \ud83d é'.split(' '), ' '),
      fc.string({ unit: 'binary' }),
    );
    const index = join(home.home, '.cache/vibe-replay/index');
    await search(library, 'error');
    const before = readdirSync(index);
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 60, size: 'max' }), async (pieces) =>
        Array.isArray(await search(library, pieces.join(''))),
      ),
      { seed: 7, numRuns: 150 },
    );
    // A query that SQLite refused would have passed for damage.
    expect(readdirSync(index)).toEqual(before);
  });
});

test.each([
  ['queries', 'a slow query'],
  ['query', 'slow queries'],
  ['processes', 'kill the process'],
  ['failing', 'it failed'],
  ['viet', 'tiếng Việt'],
  ['istanbul', 'İSTANBUL'],
  ['οδος', 'ΟΔΟΣ'],
  ['खोज', 'नई खोज करें'],
  ['C++', 'port it to c++17'],
  ['c#', 'C#, please'],
  ['full', `${'so '.repeat(200)}ＦＵＬＬ`],
])('%s finds and marks its other spelling, in a session and in an input history', async (query, text) => {
  const home = homeWith([[user(text), assistant('grep -c on the C: drive')]], {
    '.claude/history.jsonl': [text, 'cd to the cache'].map((display) => ({ display, sessionId: uuid(2) })),
  });
  const hits = await search(await home.open(), query);
  expect(hits.map(({ excerpt }) => excerpt.marks.length)).toEqual([1, 1]);
});

test('an input history is matched and ranked as sessions are, and loses its control codes', async () => {
  const home = homeWith([[user('go and mend the auth')]], {
    '.claude/history.jsonl': [{ display: 'good \x1b[2J\x1b[31mauthor\x07', sessionId: uuid(2) }],
  });
  expect(await places(home, 'go')).toEqual(['1:1']);
  expect(await places(home, '"auth"')).toEqual(['1:1']);
  const hits = await search(await home.open(), 'auth');
  expect(hits.map(({ excerpt }) => excerpt.text)).toEqual(['go and mend the auth', 'good author']);
});

test.each([
  [
    'otter',
    assistant('## Result\n\n* The **otter** uses `feed()`\n* See [notes](/srv/zoo.md)'),
    'Result - The otter uses feed() - See notes',
  ],
  ['otter', assistant('| otter |\n|---|\n```sh\n# `date` **now**\n```'), '| otter | # `date` **now**'],
  ['zoo', assistant('See [notes](/srv/zoo.md)'), 'See [notes](/srv/zoo.md)'],
  ['otter', tool('Bash', { command: 'echo `otter`' }, '# **done**'), 'echo `otter` # **done**'],
])('an excerpt for %s loses its Markdown, but not its code or its match', async (query, record, expected) => {
  const [{ excerpt }] = await search(await homeWith([[user('Go'), record]]).open(), query);
  expect([excerpt.text, excerpt.marks.map((mark) => excerpt.text.slice(...mark))]).toEqual([expected, [query]]);
});

test('a step that a fork repeats is found once, in the original', async () => {
  const shared = [user('feed the otter'), assistant('Done')];
  const file = (number, records) => transcript(records, { sessionId: uuid(number) }, 'shared-');
  const home = homeWith([], {
    [pathOf(1)]: file(1, shared),
    [pathOf(2)]: file(2, [...shared, user('feed the otter')]),
  });
  expect((await places(home, 'otter')).sort()).toEqual(['1:1', '2:3']);
});

describe('ranks', () => {
  test('the user’s words above a reply, and that above output which repeats them', async () => {
    const home = homeWith([
      [user('Go'), tool('Bash', { command: 'cat log' }, 'webhook '.repeat(30))],
      [user('Go'), assistant('Look at the webhook')],
      [user('Look at the webhook')],
    ]);
    expect(await places(home, 'webhook')).toEqual(['3:1', '2:2', '1:2']);
  });

  test('a whole word above a longer one, and a short step above a long one', async () => {
    const home = homeWith([
      [user('the author left')],
      [user('the auth broke')],
      [user(`the auth broke ${'and more '.repeat(6)}`)],
    ]);
    expect(await places(home, 'auth')).toEqual(['2:1', '3:1', '1:1']);
  });

  test('hundreds of hits in order, and loses none', async () => {
    const home = homeWith([Array.from({ length: 400 }, (_, n) => user(`deploy ${'so '.repeat(400 - n)}`))]);
    const steps = await places(home, 'deploy', { limit: 1000 });
    expect(steps).toEqual(Array.from({ length: 400 }, (_, n) => `1:${400 - n}`));
  });

  test('without one session crowding out the others', async () => {
    const home = homeWith([
      Array.from({ length: 9 }, (_, n) => user(`deploy ${n}`)),
      [user('Go'), assistant('We could deploy it, some day')],
    ]);
    expect(await places(home, 'deploy', { limit: 4 })).toEqual(['1:1', '1:2', '1:3', '2:2']);
  });
});

describe('a question', () => {
  const others = ['Rename the header', 'Bump the version', 'Tidy the imports'].map((text) => [
    user(text),
    assistant('Done.'),
  ]);
  const ask = (sessions, query) => places(homeWith([...sessions, ...others]), query);

  test('finds the turn that has some of its words, in any form, with what was asked and concluded', async () => {
    const turn = [
      user('The crawler gets blocked'),
      assistant('Let me look.'),
      assistant('I switched it to fetching pages singly.'),
    ];
    const home = homeWith([[user('Hello there'), assistant('Hello'), ...turn], ...others]);
    const hits = await search(await home.open(), 'why did we switch the crawler to fetch each page slowly?');
    expect(hits).toMatchObject([
      {
        step: '5',
        asked: { step: '3', text: 'The crawler gets blocked' },
        concluded: { step: '5', text: 'I switched it to fetching pages singly.' },
        missing: ['each', 'slowly'],
      },
    ]);
    expect(hits[0].excerpt.marks.map((mark) => hits[0].excerpt.text.slice(...mark))).toEqual([
      'switched',
      'fetching',
      'pages',
    ]);
  });

  test('quotes the request that a bare "yes" goes on with, and no conclusion where the turn has none', async () => {
    const records = [
      user('Speed up the build'),
      assistant('Shall I?'),
      user('yes'),
      assistant('Adding a warm cache'),
      tool('Bash', { command: 'make' }),
    ];
    const [hit] = await search(await homeWith([records]).open(), 'warm cache');
    expect(hit).toMatchObject({ step: '4', asked: { text: 'Speed up the build' }, concluded: null });
  });

  test('puts a result and a commit’s subject above a command, and that above a file that was read', async () => {
    const text = 'Retry the webhook on timeouts';
    const report = `[main 1a2b3c4] ${text}`;
    const sessions = [
      [user('Look'), tool('Read', { file_path: '/srv/app/notes.md' }, text)],
      [user('Note'), tool('Bash', { command: `echo ${text}` })],
      [user('Ship'), tool('Bash', { command: 'git commit -F message.txt' }, report)],
      [user('Mend'), assistant(text)],
    ];
    const found = await ask(sessions, 'timeout webhook');
    expect([found.slice(0, 2).sort(), found.slice(2)]).toEqual([
      ['3:2', '4:2'],
      ['2:2', '1:2'],
    ]);
  });

  test('puts a later conclusion above the claim that it corrects', async () => {
    const records = [
      user('Why does the upload stall?'),
      assistant('The upload stalls in the proxy.'),
      user('That did not help'),
      assistant('I was wrong about the proxy. The upload stalls on a full disk.'),
    ];
    expect(await ask([records], 'what made uploads stall')).toEqual(['1:4', '1:1']);
  });

  test('puts every word above some, and a pasted error above talk about one of its words', async () => {
    expect(await ask([[user('Mend the ledger')], [user('Mend the export of the ledger')]], 'ledger export')).toEqual([
      '2:1',
      '1:1',
    ]);
    const failing = [user('Start it'), tool('Bash', { command: 'make' }, 'connection refused')];
    const talk = [
      user('Go'),
      assistant('The connection is pooled'),
      assistant('Done'),
      user('More'),
      assistant('He refused'),
    ];
    expect((await ask([talk, failing], 'connection refused'))[0]).toBe('2:2');
  });

  test.each(['No such file or directory', 'file does not exist', 'no such directory'])(
    'puts the pasted error "%s" above a request that has its telling words, and quotes it',
    async (error) => {
      const log = `${'The directory listing names each file that is known to exist. '.repeat(9)}\n`;
      const pasted = homeWith([
        [user('Move the file to its directory, if both exist'), assistant('The file and its directory exist.')],
        [user('Start'), tool('Bash', { command: './run' }, `${log}cat: ${error}`)],
      ]);
      const [first, second] = await search(await pasted.open(), error);
      expect([first.listing.id, first.step, second.listing.id]).toEqual([uuid(2), '2', uuid(1)]);
      expect(first.excerpt.text).toContain(error);
    },
  );

  test('about what the user said puts their request above the replies that have more of its words', async () => {
    const said = homeWith([
      [user('Look at the login'), assistant('The otter token is now kept in a cookie.')],
      [
        user('I would rather not have any token in a cookie, given what happened to the last release'),
        assistant('Done.'),
      ],
    ]);
    expect((await places(said, 'when was the token kept in a cookie'))[0]).toBe('1:2');
    expect((await places(said, 'when did I say that no token is kept in a cookie'))[0]).toBe('2:1');
  });

  test('finds nothing by common words alone', async () => {
    const sessions = [[user('What did we do to make the oven work?')]];
    expect(await ask(sessions, 'what did we do')).toEqual([]);
    expect(await ask(sessions, 'how do we make sourdough bread')).toEqual([]);
    expect(await ask(sessions, '"what did we do"')).toEqual(['1:1']);
  });

  test('finds nothing where some of its words only happen to occur, but keywords do', async () => {
    const filler = 'lorem ipsum '.repeat(400);
    const sessions = [
      [user('Go'), assistant(`We migrate after lunch. ${filler} Mind the rust.`)],
      [user('Look'), tool('Read', { file_path: '/srv/app/all.txt' }, `android ${filler} release ${filler} notes`)],
    ];
    expect(await ask(sessions, 'when did we migrate the kafka consumer to rust')).toEqual([]);
    expect(await ask(sessions, 'what is in the android release notes')).toEqual([]);
    expect(await ask(sessions, 'android release notes')).toEqual(['2:2']);
  });

  test('is answered by one line of a long log that has all its words', async () => {
    const log = `${'lorem ipsum\n'.repeat(800)}two zeppelins docked`;
    const sessions = [[user('Look'), tool('Bash', { command: 'cat log' }, log)]];
    expect(await ask(sessions, 'where did the zeppelin dock?')).toEqual(['1:2']);
  });

  test('in Chinese is split into words if no step has it whole', async () => {
    expect(await ask([[user('登录页面太慢，请优化')]], '为什么登录的页面很慢')).toEqual(['1:1']);
  });

  test('gives a turn that a fork repeats once', async () => {
    const shared = [user('feed the otter'), assistant('It had herring')];
    const file = (number, records) => transcript(records, { sessionId: uuid(number) }, 'shared-');
    const home = homeWith([], { [pathOf(1)]: file(1, shared), [pathOf(2)]: file(2, [...shared, user('and now?')]) });
    expect(await places(home, 'otter herring')).toEqual(['1:1']);
  });
});

test('what our own tools recalled is not found again', async () => {
  const home = homeWith([
    [
      user('Recall'),
      tool('mcp__vibe-replay__search_conversations', {}, 'zebra'),
      tool('Bash', { command: 'vibe-replay search x' }, 'zebra'),
    ],
  ]);
  expect(await places(home, 'zebra')).toEqual([]);
});

test('prompts that survive only in an input history are found, and those with a session are not repeated', async () => {
  const home = homeWith([[user('kept walrus')]], {
    '.claude/history.jsonl': [
      { display: 'kept walrus', sessionId: uuid(1) },
      { display: 'kept  walrus' },
      {
        display: 'expired [Pasted text]',
        pastedContents: { 1: { content: 'walrus' } },
        sessionId: uuid(2),
        project: '/srv/old',
        timestamp: 1767225600000,
      },
    ],
    '.cursor/prompt_history.json': '["walrus in the CLI", 7]',
  });
  await writeDatabase(
    join(home.home, '.config/Cursor/User/workspaceStorage/w/state.vscdb'),
    'CREATE TABLE ItemTable (key TEXT, value BLOB)',
    {
      ItemTable: [['aiService.prompts', [{ text: 'walrus in the editor' }]]],
    },
  );
  const hits = await search(await home.open(), 'walrus');
  expect(hits.map(({ prompt, excerpt }) => `${prompt?.source ?? 'session'}: ${excerpt.text}`).sort()).toEqual([
    'claude-code: expired [Pasted text] walrus',
    'cursor: walrus in the CLI',
    'cursor: walrus in the editor',
    'session: kept walrus',
  ]);
  expect(await places(home, 'walrus', { project: 'old' })).toEqual(['history']);
});

describe('the index', () => {
  const two = () => homeWith([[user('first otter')], [user('second otter')]]);
  const folderOf = ({ home }) => join(home, '.cache/vibe-replay/index');
  const segmentsOf = (home) =>
    readdirSync(folderOf(home))
      .filter((name) => name.endsWith('.segment'))
      .map((name) => join(folderOf(home), name));

  test('reads again only a session that changed, and forgets one that was deleted', async () => {
    const home = two();
    await places(home, 'otter');
    home.write(sessionFiles([[user('first beaver'), assistant('and an otter')]]));
    expect((await places(home, 'otter')).sort()).toEqual(['1:2', '2:1']);
    expect(home.loaded.slice(2)).toEqual([uuid(1)]);
    rmSync(join(home.home, pathOf(2)));
    expect(await places(home, 'otter')).toEqual(['1:2']);
    expect(segmentsOf(home).length).toBe(1);
  });

  test('tracks each chat of a database by itself, even if its time stays the same', async () => {
    const home = homeWith([]);
    const write = (...more) =>
      writeDatabase(
        join(home.home, '.config/Cursor/User/globalStorage/state.vscdb'),
        'CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB)',
        {
          cursorDiskKV: [
            ...['1', '2'].flatMap((id) => [
              [`composerData:${id}`, { lastUpdatedAt: 1767225600000 }],
              [`bubbleId:${id}:a`, { type: 1, text: 'otter' }],
            ]),
            ...more,
          ],
        },
      );
    await write();
    await places(home, 'otter');
    await write(['bubbleId:2:b', { type: 2, text: 'beaver' }]);
    expect(await places(home, 'beaver')).toEqual(['2:2']);
    expect(home.loaded.slice(2)).toEqual(['2']);
  });

  test.each([
    ['a cut segment', (home) => truncateSync(segmentsOf(home)[0], 20_000)],
    ['a missing segment', (home) => rmSync(segmentsOf(home)[0])],
    ['a broken list', (home) => writeFileSync(join(folderOf(home), 'list'), 'nonsense')],
    [
      'a segment that went bad unnoticed',
      (home) => {
        const [path] = segmentsOf(home);
        writeFileSync(path, readFileSync(path).fill(7, 100));
        utimesSync(path, 1e9, 1e9);
        const list = JSON.parse(readFileSync(join(folderOf(home), 'list'), 'utf8').split('\n')[1]);
        for (const segment of Object.values(list.segments)) segment.stamp = `${statSync(path).size}:${1e12}`;
        const repaired = new SegmentList(folderOf(home));
        repaired.add(list);
        repaired.save();
      },
    ],
  ])('is rebuilt after %s', async (_, damage) => {
    const home = two();
    await places(home, 'otter');
    damage(home);
    expect((await places(home, 'otter')).sort()).toEqual(['1:1', '2:1']);
  });

  test('is searched as it stands when it cannot be written, or else the error says what to do', async () => {
    const home = two();
    const block = () => {
      rmSync(join(folderOf(home), 'lock'), { recursive: true, force: true });
      home.write({ '.cache/vibe-replay/index/lock': '' });
    };
    block();
    await expect(places(home, 'otter')).rejects.toThrow('Search needs an index');
    rmSync(folderOf(home), { recursive: true });
    await places(home, 'otter');
    block();
    home.write(sessionFiles([[user('third otter')]], 3));
    expect((await places(home, 'otter')).sort()).toEqual(['1:1', '2:1']);
    expect(home.notices).toEqual([expect.stringContaining('is not searched')]);
  });

  test('joins small segments without reading their sessions again', async () => {
    const home = homeWith([]);
    for (let number = 1; number <= 15; number++) {
      home.write(sessionFiles([[user(`otter ${number}`)]], number));
      expect((await places(home, 'otter')).length).toBe(number);
    }
    expect([home.loaded.length, segmentsOf(home).length]).toEqual([15, 3]);
  });

  test('splits a long session between segments, and reports it only when all are written', async () => {
    const folder = scratch();
    const list = new SegmentList(folder);
    const writer = new SegmentWriter(folder, (additions) => list.add(additions), 100);
    const documents = Array.from({ length: 5 }, (_, n) => ({
      step: `${n}`,
      time: null,
      kind: 'reply',
      isCopied: false,
      texts: ['x'.repeat(60), ''],
    }));
    await writer.add('long', { stamp: 1 }, documents);
    expect([Object.keys(list.segments).length, list.sessions]).toEqual([2, {}]);
    writer.flush();
    const { spans } = list.sessions.long;
    const read = await withSegments(folder, Object.keys(list.segments), (at) =>
      spans.flatMap(({ segment, from, to }) => [...at(segment).documents(from, to)]),
    );
    expect(read).toEqual(documents);
  });

  test('leaves out a session that cannot be read, and says so', async () => {
    const home = two();
    const library = await home.open();
    library.listings.find(({ id }) => id === uuid(2)).load = () => Promise.reject(new Error('It is broken.'));
    expect((await search(library, 'otter')).length).toBe(1);
    expect(home.notices).toEqual([expect.stringContaining('It is broken.')]);
  });
});
