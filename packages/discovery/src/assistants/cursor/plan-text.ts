import { fields, isFields, string } from '@vibe-replay/model';
import { parseDocument } from 'yaml';

const FRONT_MATTER = /^---[ \t]*\r?\n([\s\S]*?\n)?---[ \t]*(?:\r?\n|$)/;
/** Older plans open with the ids of their chat. */
const IDS = /^<!--[ 0-9a-f-]{36,}-->\s*/;

export const bodyOf = (plan: string): string =>
  plan
    .replace(FRONT_MATTER, '')
    .replace(IDS, '')
    .replace(/^\s*\n/, '');

function checklistItem(todo: unknown): string {
  const { content, status } = isFields(todo) ? todo : { content: todo, status: null };
  const text = (string(content) ?? '').trim().replaceAll('\n', '\n  ');
  const remark = status === 'in_progress' ? ' (in progress)' : status === 'cancelled' ? ' (cancelled)' : '';
  return `- [${status === 'completed' ? 'x' : ' '}] ${text}${remark}`;
}

/** A Cursor plan without its front matter, and with the to-dos from there as a checklist. */
export function convertPlan(plan: string): string {
  const frontMatter = FRONT_MATTER.exec(plan)?.[1] ?? '';
  const document = parseDocument(frontMatter, { schema: 'failsafe' });
  const body = bodyOf(plan).trimEnd();
  // Its to-dos cannot be picked out, and must not be lost.
  if (document.errors.length) return `${body}\n\n## From Cursor\n\n${frontMatter.trimEnd().replace(/^/gm, '    ')}\n`;
  const values: unknown = document.toJS();
  // Text between two rules is no front matter.
  if (frontMatter.trim() && !isFields(values)) return `${plan.trimEnd()}\n`;
  const { name, todos } = fields(values);
  const items = Array.isArray(todos) ? todos.map(checklistItem) : [];
  const heading = string(name) && !/^# /m.test(body) ? `# ${name}` : '';
  return `${[heading, body, items.length ? `## To-dos\n\n${items.join('\n')}` : ''].filter(Boolean).join('\n\n')}\n`;
}
