import { actionsOf } from '../../discovery/src/shell/actions.ts';
import { programsOf } from '../../discovery/src/shell/parse/programs.ts';
import { at, SessionBuilder } from './session/builder.ts';
import type { Session } from './session/types.ts';

let count = 0;
const base = () => at(`event${++count}`, null);

export const prompt = (text, more = {}) => ({ type: 'prompt', ...base(), text, images: [], midTurn: false, ...more });

export const reply = (text, more = {}) => ({ type: 'reply', ...base(), text, ...more });

export const note = (kind, text = kind) => ({ type: 'notice', ...base(), kind, text, detail: null });

export const abandoned = (events) => ({ type: 'abandoned', ...base(), events });

export const call = (kind, more = {}) => ({
  ...new SessionBuilder().startCall(base().id, null, kind, {}),
  kind,
  outcome: 'ok',
  output: '',
  ...more,
});

export const shell = (command, output = '', outcome = 'ok') =>
  call('shell', {
    command,
    description: null,
    exitCode: null,
    output,
    outcome,
    actions: actionsOf(programsOf(command, '/p'), '/p'),
  });

export const read = (path, more = {}) => call('read', { path, startLine: 1, ...more });

export const agent = (events, more = {}) => call('agent', { task: 'Task', brief: 'Brief', events, ...more });

export const request = (more = {}) => ({
  id: `msg${++count}`,
  model: 'claude-opus-4-5',
  step: null,
  agent: null,
  time: null,
  input: 0,
  output: 0,
  cacheRead: 0,
  cacheWrite: 0,
  cacheWrite1h: 0,
  webSearches: 0,
  fast: false,
  costUsd: null,
  uncachedCostUsd: null,
  ...more,
});

export const sessionOf = (events, more = {}): Session => ({
  ...new SessionBuilder().finish({ id: 'session', source: 'test', assistant: 'Test', title: 'A session' }, events),
  ...more,
});

export const edit = (path, more = {}, action = 'modify') =>
  call('edit', { edits: [{ path, action, hunks: [] }], ...more });
