import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FIXTURES, scratch } from '../../testing.ts';
import { open } from '../testing.ts';

export const STORAGE = '.config/Code/User/globalStorage';
export const UI = 'ui_messages.json';
export const API = 'api_conversation_history.json';

export const FOLDERS = {
  xml: join(FIXTURES, 'cline/home', STORAGE, 'saoudrizwan.claude-dev/tasks/1798178671338'),
  native: join(FIXTURES, 'cline/home/.cline/data/tasks/1798178931160'),
  roo: join(FIXTURES, 'roo/home', STORAGE, 'rooveterinaryinc.roo-cline/tasks/019b0000-0000-7000-8000-000000000001'),
  kilo: join(FIXTURES, 'kilo/home', STORAGE, 'kilocode.kilo-code/tasks/5d1c7a20-3e4b-4c8a-9f10-6b2e8d4a7c01'),
};
export const SDK = join(FIXTURES, 'cline/home/.cline/data/sessions/1798178914083_mkkgi/1798178914083_mkkgi');

export const textOf = (...path) => readFileSync(join(...path), 'utf8');

/** A folder of JSON files. Text is written as it is. */
export const jsonFolder = (files) =>
  scratch(
    Object.fromEntries(
      Object.entries(files).map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
    ),
  );

/** Reads the first of these files. */
export const loadFiles = (files) => open(join(jsonFolder(files), Object.keys(files)[0]));

export const outline = (events) =>
  events.map((event) =>
    event.type === 'tool' ? `${event.kind} ${event.outcome}` : `${event.type}: ${event.text ?? event.summary}`,
  );

const blocks = (content) => content.map((block) => (typeof block === 'string' ? { type: 'text', text: block } : block));
export const sent = (...content) => ({ role: 'user', content: blocks(content) });
export const answer = (...content) => ({ role: 'assistant', content: blocks(content) });
export const use = (id, name, input) => ({ type: 'tool_use', id, name, input });
export const result = (id, content, more = {}) => ({ type: 'tool_result', tool_use_id: id, content, ...more });

/** UI records a second apart, from pairs of kind and text. */
export const shown = (...records) =>
  records.map(([say, text, more], index) => ({
    ts: 1_790_000_000_000 + index * 1000,
    type: 'say',
    say,
    text: typeof text === 'string' ? text : JSON.stringify(text),
    ...more,
  }));
