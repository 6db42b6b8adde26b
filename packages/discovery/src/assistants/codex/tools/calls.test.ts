import { afterAll, describe, expect, test } from 'vitest';
import { removeScratch } from '../../../testing.ts';
import { call, event, meta, read, response } from '../testing.ts';

afterAll(removeScratch);

describe('calls', () => {
  const script = (input, ...between) => [
    response('custom_tool_call', { name: 'exec', call_id: 's', input }),
    ...between.filter((each) => typeof each !== 'string'),
    response('custom_tool_call_output', {
      call_id: 's',
      output: [
        'Script completed\nWall time 0.1 seconds\nOutput:\n',
        ...between.filter((each) => typeof each === 'string'),
      ].map((text) => ({ text })),
    }),
  ];
  const ran = (cmd, exit_code) =>
    event('item_completed', {
      item: { type: 'CommandExecution', id: `exec-${cmd}`, command: ['sh', '-c', cmd], exit_code },
    });

  test('a file that one patch deletes and adds again is not new, though Codex reports it as added', () => {
    const input = '*** Begin Patch\n*** Delete File: /p/a.js\n*** Add File: /p/a.js\n+two\n*** End Patch';
    const session = read(
      meta(),
      response('custom_tool_call', { name: 'apply_patch', call_id: 'p', input }),
      event('patch_apply_end', {
        call_id: 'p',
        success: true,
        changes: { '/p/a.js': { type: 'add', content: 'two\n' } },
      }),
      response('custom_tool_call_output', { call_id: 'p', output: 'Success.' }),
    );
    expect(session.changes).toMatchObject([{ path: '/p/a.js', status: 'modified' }]);
  });

  test('a script with computed arguments gives way to its actions', () => {
    const session = read(
      meta(),
      script('for (const cmd of all) await tools.exec_command({ cmd });', ran('a', 0), ran('b', 1)),
    );
    expect(session.events).toMatchObject([
      { command: 'a', outcome: 'ok' },
      { command: 'b', outcome: 'failed' },
    ]);
  });

  test('without actions, a script’s literals are its calls, and its completion is not a command’s success', () => {
    const source = `const patch = \`*** Begin Patch\n*** Add File: a.txt\n+it's\n*** End Patch\`; // don't
      text(await tools.apply_patch(patch)); text((await tools.exec_command({ cmd: 'npm "test"', n: 5, })).output);`;
    const session = read(meta(), script(source, '{}', '1 failed'));
    expect(session.events).toMatchObject([
      { outcome: 'ok' },
      { command: 'npm "test"', output: '1 failed', outcome: 'unknown' },
    ]);
    expect(session.changes).toMatchObject([{ path: '/srv/app/a.txt', hunks: [{ diff: "+it's" }] }]);
  });

  test('a script that ends during a later wait gives its command the result', () => {
    const output = (state, text) => `Script ${state}\nWall time 1 seconds\nOutput:\n${text}`;
    const input = 'text(await tools.exec_command({ cmd: "make", workdir: "web" }))';
    const { events } = read(
      meta(),
      response('custom_tool_call', { name: 'exec', call_id: 's', input }),
      response('custom_tool_call_output', { call_id: 's', output: output('running with cell ID 7', '') }),
      call('wait', { cell_id: '7' }, output('completed', '{"wall_time_seconds":9,"exit_code":2,"output":"no rule"}')),
    );
    expect(events[0]).toMatchObject({ input: { workdir: '/srv/app/web' }, exitCode: 2, output: 'no rule' });
  });

  test('a Windows command is unwrapped, and a patch is placed in the folder of its call', () => {
    const patch = '*** Begin Patch\n*** Add File: a.txt\n+x\n*** End Patch';
    const session = read(
      meta({ cwd: 'C:\\app' }),
      call(
        'shell',
        { command: ['powershell.exe', '-NoProfile', '-Command', 'dir'] },
        'Exit code: 0\nWall time: 1 seconds\nOutput:\nx',
      ),
      call('shell', { command: ['apply_patch', patch], workdir: 'web' }, 'Success. Updated the following files:', 'c2'),
    );
    expect(session.events[0]).toMatchObject({ command: 'dir', output: 'x', outcome: 'ok' });
    expect(session.changes).toMatchObject([{ path: 'C:\\app\\web\\a.txt' }]);
  });

  test('MCP errors, answers and searches are joined with their calls', () => {
    const [start, end] = call('find', { q: 1 }, 'text');
    const action = { type: 'search', query: 'zstd' };
    const { events } = read(
      meta({ history_mode: 'paginated' }),
      [
        start,
        event('mcp_tool_call_end', {
          call_id: 'c1',
          invocation: { server: 'db', tool: 'find' },
          result: { Err: 'down' },
        }),
        end,
      ],
      call(
        'request_user_input',
        { questions: [{ id: 'q', question: 'Which?' }] },
        '{"answers":{"q":{"answers":["A"]}}}',
        'c2',
      ),
      event('item_completed', { item: { type: 'WebSearch', id: 'ws', action } }),
      response('web_search_call', { id: 'ws', status: 'completed', action }),
    );
    expect(events).toMatchObject([
      { kind: 'mcp', name: 'mcp__db__find', outcome: 'failed', output: 'down' },
      { questions: [{ text: 'Which?', answer: 'A' }] },
      { kind: 'web', target: 'zstd', outcome: 'ok' },
    ]);
  });
});
