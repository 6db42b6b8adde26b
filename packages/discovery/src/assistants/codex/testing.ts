import { join } from 'node:path';
import { NO_PROGRESS } from '../../kit/source.ts';
import { scratch } from '../../testing.ts';
import { readSession } from './read.ts';

export const THREAD = '01900000-0000-7000-8000-000000000001';

const envelope = (type) => (payload) => ({ timestamp: '2026-03-01T10:00:00.000Z', type, payload });
export const event = (type, more = {}) => envelope('event_msg')({ type, ...more });
export const response = (type, more = {}) => envelope('response_item')({ type, ...more });
export const meta = (more = {}) => envelope('session_meta')({ id: THREAD, cwd: '/srv/app', ...more });
export const message = (role, text) => response('message', { role, content: [{ type: 'input_text', text }] });
export const prompt = (text) => [message('user', text), event('user_message', { message: text })];

export const call = (name, input, output, call_id = 'c1') => [
  response('function_call', { name, arguments: JSON.stringify(input), call_id }),
  response('function_call_output', { call_id, output }),
];

export const rolloutName = (id = THREAD, day = '2026-03-01') => `rollout-${day}T10-00-00-${id}.jsonl`;

export const read = (...records) =>
  readSession(join(scratch({ [rolloutName()]: records.flat() }), rolloutName()), NO_PROGRESS);
