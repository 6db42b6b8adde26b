import { expect, test } from 'vitest';
import type { SessionEvent } from '../../session/types.ts';
import { call, sessionOf } from '../../testing.ts';
import { overviewOf } from '../overview.ts';

const mcp = (name: string, rest = {}) => call('mcp', { name: `mcp__${name}`, input: {}, output: 'Done', ...rest });
const rows = (...events: SessionEvent[]): string[] =>
  overviewOf(sessionOf(events)).attention.map(({ kind, text }) => `${kind}: ${text}`);

test('changes through a server make one row, which names it and its tools', () => {
  expect(
    rows(mcp('dns__create_record'), mcp('dns__get_zone'), mcp('dns__zoneDelete'), mcp('dns__create_record')),
  ).toEqual(['deploy: Asked the MCP server dns for changes with create_record, zoneDelete']);
  expect(rows(mcp('apps__GitHub___update_file'))).toEqual([
    'deploy: Asked the MCP server GitHub for changes with update_file',
  ]);
  expect(rows(mcp('k8s__kubectl_apply'))).toEqual(['deploy: Changed a cluster with kubectl apply']);
});

test.each([
  'dns__get_update_status',
  'dns__settings',
  'memory__create_entities',
  'chrome-devtools__set_viewport',
  'coder__create_text_file',
  'github__create_pull_request',
])('%s gets no row', (name) => expect(rows(mcp(name))).toEqual([]));

test.each([
  { outcome: 'failed' },
  { input: { dryRun: true } },
  { output: '{"status":"confirmation_required"}' },
  { output: 'Error: no such zone' },
])('a call with %j changed nothing', (rest) => {
  expect(rows(mcp('dns__create_record', rest), mcp('k8s__kubectl_apply', rest))).toEqual([]);
});
